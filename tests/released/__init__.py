"""What each release offered, tested from outside as its manual describes it.

These tests stay for good. If one fails, mend the product: somebody's program or data has just been broken.
Only a break that CHANGELOG.md lists may change one, and then only by its upgrade step.
They allow new events, keys and flags, as the manual does.
"""
