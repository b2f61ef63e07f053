"""Checking somebody's table of values, and finding the likely cause of a mistake."""
