"""What each part of the screen shows."""
