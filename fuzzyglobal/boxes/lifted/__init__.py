"""The bound for product partitions, which fits a table on the ends of the knots' intervals."""
