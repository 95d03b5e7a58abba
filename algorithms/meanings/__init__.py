"""What each column means: the rules that work it out, and the store that keeps it with a graph."""
