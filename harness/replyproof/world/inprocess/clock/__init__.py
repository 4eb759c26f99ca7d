"""The virtual clock, and the patches that make a target wait on it."""
