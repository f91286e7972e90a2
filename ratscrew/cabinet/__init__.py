"""The threads, processes and files that run a table in real time."""
