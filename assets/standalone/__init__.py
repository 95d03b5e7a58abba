"""The network view without a server, for reports and notebooks."""
