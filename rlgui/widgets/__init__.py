"""Widgets and pictures that know nothing of any one world or run."""
