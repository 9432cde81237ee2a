"""The live picture of each page of the lessons."""
