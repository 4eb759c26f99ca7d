"""Pure functions from a transcript to findings."""
