"""The table's events, for a terminal and for programs."""
