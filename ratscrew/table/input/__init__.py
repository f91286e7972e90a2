"""From raw edges to presses, taps and holds."""
