"""The update rules, and the table that describes them."""
