"""The Rich Output Protocol as a library that a bot can ship."""
