"""The systems under test, and how each kind is started and driven."""
