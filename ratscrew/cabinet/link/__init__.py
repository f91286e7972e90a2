"""The table's link to its dashboard."""
