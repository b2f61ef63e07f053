"""Buttons, forms and dialogs."""
