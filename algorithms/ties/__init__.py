"""Why ties form: exponential random graph models, QAP, and their tables for a paper."""
