"""Reading and writing graph files: a module a format, behind ``registry``."""
