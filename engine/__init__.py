"""The mathematics of rlgui. It never imports Qt."""
