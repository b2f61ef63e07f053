"""The Compare tab: many runs, raced and swept."""
