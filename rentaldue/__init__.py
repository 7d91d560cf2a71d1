"""Reads lease obligation files and gives a verdict with its evidence."""

__version__ = "0.1.0"
