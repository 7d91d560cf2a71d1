"""One Prefect flow per module. A flow maps tasks, gathers and publishes."""
