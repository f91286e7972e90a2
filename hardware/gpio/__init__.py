"""Buttons and lamps on a Pi's pins, real or mock."""
