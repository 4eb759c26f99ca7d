"""Groups a run's failures by what has to be fixed. It reads results only, so a stored run gets the same causes."""
