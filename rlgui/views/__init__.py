"""Views draw a snapshot. They know nothing of tabs or of the worker."""
