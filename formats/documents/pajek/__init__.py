"""Pajek's .net and .paj. NetworkX's parser misreads lists of arcs, and refuses two modes and relations."""
