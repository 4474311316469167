"""The "Check your homework" page: its form, its scripts, and the Python that it runs."""
