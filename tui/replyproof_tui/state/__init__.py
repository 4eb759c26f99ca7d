"""What the explorer knows and does, apart from any widget."""
