"""Adapters in any language, which speak JSON lines."""
