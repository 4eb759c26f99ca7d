"""Assistant output, tried on every platform in a make-believe world."""
