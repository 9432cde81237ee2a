"""The controls around the canvas, and the parts that tabs are made of."""
