"""The picture of a graph as SVG, PDF or PNG, without a browser."""
