"""Any MDP: its transition graph, its tables, and the tab that edits them."""
