"""The picture and the editor of grid worlds."""
