"""Evidence that an auditor can check: calibration, drift and sealed counts."""
