"""The means of drawing. None of it knows what a page shows."""
