"""The data plot and the tools that edit it."""
