"""The fake disk of a target in this process."""
