"""The cards' artwork."""
