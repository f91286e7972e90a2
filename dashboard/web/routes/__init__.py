"""One blueprint for each kind of visitor and topic."""
