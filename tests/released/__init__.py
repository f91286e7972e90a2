"""What each release offered, tested from outside as its manual describes it.

These tests stay for good. If one fails, mend the product: somebody's program or data has just been broken.
They allow new events, keys and flags, as the manual does.
"""
