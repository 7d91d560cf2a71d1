"""Thin cached, retried Prefect tasks over the core."""
