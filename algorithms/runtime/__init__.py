"""How kernels are compiled, cached and run, and how they report their progress."""
