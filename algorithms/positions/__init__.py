"""Positions: core and periphery, roles, centralisation and ego networks."""
