"""The games on disk, and which of them a dashboard lacks."""
