"""The files that hold a fuzzy system."""
