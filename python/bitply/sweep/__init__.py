"""A grid of 2048 players over the same seeded games, on this machine or on a Ray cluster: `python -m bitply.sweep`."""
