"""The tabs under the cost curve. Each `Tab` class in this folder appears there."""
