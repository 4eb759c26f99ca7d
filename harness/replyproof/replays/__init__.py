"""Plays a scenario again with its streams cut in other places."""
