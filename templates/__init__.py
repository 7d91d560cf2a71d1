"""Every Jinja2 template. This package holds data only."""
