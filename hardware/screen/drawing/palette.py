"""The table's colours."""

CREAM = "#fbf5e4"
PALE = "#b9d2c3"  # for words that matter less
GOLD = "#e9c46a"
OLD_GOLD = "#b98a2f"
INK = "#15171f"
FLAME = "#ff8a1f"
RED = "#c8202f"
WINE = "#8f1626"
LAPIS = "#1d3f8f"
NIGHT = "#04190f"
TRACK = "#4b7563"
ALARM = "#ffb4a8"
SEAT = {1: "#ff6b5e", 2: "#4db8ff", 3: "#ffd23f", 4: "#f4ecff"}  # distinct without red or green vision too
