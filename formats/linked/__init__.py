"""Tables that refer to each other, as those of a database do, read as one network with types."""
