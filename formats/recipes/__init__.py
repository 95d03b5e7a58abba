"""How a graph is made: its files, how they are read, and the steps that follow."""
