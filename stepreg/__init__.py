"""Linear regression that shows its work."""
