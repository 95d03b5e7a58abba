"""Getting bytes out of files and archives, and into files, safely."""
