"""The table as a state machine. Nothing here has a thread, a socket, a file or a clock to wait on."""
