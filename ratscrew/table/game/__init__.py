"""The parts of a game in play, which the game mode puts together."""
