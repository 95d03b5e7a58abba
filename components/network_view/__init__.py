"""The picture of the network, and what pages ask it to show."""
