"""Networks over time: windows, rhythms, changing groups, paths that respect time, and forecasts."""
