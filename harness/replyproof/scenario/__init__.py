"""Scenario files: the model, the loader and what a scenario implies."""
