"""The Jinja2 environment for everything under `templates/`."""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape


def new_environment() -> Environment:
    """Only HTML templates escape their values; every other kind is plain text."""
    return Environment(
        loader=PackageLoader("templates", ""),
        autoescape=select_autoescape(["html", "xml"]),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )


_shared_environment = cache(new_environment)


def render(template: str, **values: object) -> str:
    return _shared_environment().get_template(template).render(values)
