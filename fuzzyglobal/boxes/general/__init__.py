"""The bound that holds for every design: enclose the rules, then bound the error."""
