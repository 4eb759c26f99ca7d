"""A conformance harness for the Rich Output Protocol."""

__version__ = "0.1.0"
