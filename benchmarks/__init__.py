"""Measurements of speed and size. Run each as `python -m benchmarks.NAME` on an idle machine."""
