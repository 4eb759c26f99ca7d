"""The pytest side of the harness. Its modules are loaded only by tests that ask for them."""

SUITE = "replyproof_suite"
"""The attribute by which a test function says that `conformance` made it."""
