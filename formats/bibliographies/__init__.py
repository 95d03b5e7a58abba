"""Exports of papers from Scopus, Web of Science, PubMed, OpenAlex and reference managers, as networks."""
