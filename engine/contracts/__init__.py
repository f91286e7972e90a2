"""What the packages hand to each other: buttons and lamps, scenes, and the messages to the dashboard."""
