"""The branch-and-bound tree, its gaps, limits and workers. It knows nothing of fuzzy systems."""
