"""The maths: data, models and solvers. No Qt and no files."""
