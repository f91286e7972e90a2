"""What the eight buttons mean at each stage of play. The table is in one mode at a time."""
