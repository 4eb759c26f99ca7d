"""Whole gateways, between a scripted model and a fake platform."""
