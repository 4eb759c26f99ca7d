"""The terminal scenario explorer."""
