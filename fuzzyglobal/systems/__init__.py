"""What a fuzzy system is: shapes, rules, output, derivatives and file formats."""
