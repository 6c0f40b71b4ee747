"""Training problems as Pyomo models, and the way back from a model's values to a system."""
