"""Playing on a virtual clock: one table, many bot games, or a whole night."""
