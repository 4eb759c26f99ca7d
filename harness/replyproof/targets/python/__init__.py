"""Python adapters, run in this process."""
