"""Each tab wires controls and views to a run or an experiment."""
