"""Getting a display from SDL, on a desktop or at a text console."""
