"""A run with its transport, curves and inspector."""
