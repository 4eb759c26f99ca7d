"""The pytest side of the harness, loaded only by tests that ask for it."""
