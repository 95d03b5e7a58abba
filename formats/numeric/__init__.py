"""Formats that hold only numbers: matrices, named arrays and the lists of solvers."""
