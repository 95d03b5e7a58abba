"""The .nodelens file, in each of its versions."""
