"""The registry of measures, their columns, and the expressions that compute and show them."""
