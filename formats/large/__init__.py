"""Tables too large for memory, which are read, labelled and written a chunk at a time."""
