"""Optional dependencies."""

from collections.abc import Iterator
from contextlib import contextmanager


class MissingExtra(ModuleNotFoundError):
    """A part of bitply needs a package that is not installed."""


@contextmanager
def extra(name: str) -> Iterator[None]:
    """Wraps the import of a package that is installed by the extra of the same name."""
    try:
        yield
    except ModuleNotFoundError as error:
        if error.name != name:
            raise
        raise MissingExtra(
            f"this part of bitply needs {name}; install it with: pip install {name}", name=name
        ) from None
