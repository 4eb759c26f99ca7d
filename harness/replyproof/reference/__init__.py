"""Conforming adapters, and the faults planted in them."""
