"""The nodes and edges on which the others depend to reach each other."""
