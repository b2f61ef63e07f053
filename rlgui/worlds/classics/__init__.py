"""The pictures that the classic worlds are known by."""
