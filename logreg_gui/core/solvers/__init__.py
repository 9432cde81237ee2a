"""The update rules. Each `Solver` class in this folder is offered everywhere."""
