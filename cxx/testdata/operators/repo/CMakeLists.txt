# The top of a repository of operators.
