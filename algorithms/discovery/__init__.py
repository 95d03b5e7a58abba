"""What is most worth knowing about a graph, in sentences."""
