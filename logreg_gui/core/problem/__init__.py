"""The cost to minimise, and where its minimum is."""
