"""Asking a model: requests, replies, prices and the budget."""
