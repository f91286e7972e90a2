"""The Flask application, and its server."""
