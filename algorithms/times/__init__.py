"""Reading dates, times and time zones, however they are spelled."""
