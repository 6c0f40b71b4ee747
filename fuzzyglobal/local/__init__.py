"""Local optimisation: the refiner, the multistart and the trainers of the thesis."""
