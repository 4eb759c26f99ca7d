"""One module for each area of the main screen."""
