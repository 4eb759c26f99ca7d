"""A bot for a chat service modelled on Matrix, and a fake of that service to test it against."""
