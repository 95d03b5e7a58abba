"""Centralities. A module here that declares ``MEASURE`` joins the registry."""
