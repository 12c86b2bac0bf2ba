# A group of operators.
