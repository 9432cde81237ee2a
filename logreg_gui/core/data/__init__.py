"""From a table to the rows that a model learns from."""
