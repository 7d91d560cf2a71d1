"""Prefect blocks that supply a run's settings."""
