"""Looking for failures beyond a scenario as written."""
