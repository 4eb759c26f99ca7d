"""A bot for Matrix, and a fake of that service to test it against."""
