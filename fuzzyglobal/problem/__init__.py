"""The question and its answer: a design, its bounds, the scaled data, the result."""
