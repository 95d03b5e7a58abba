"""Networks from tables that list no edges: of papers, of answers to a survey, or of correlations."""
