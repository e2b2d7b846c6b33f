"""Optional dependencies."""

from collections.abc import Iterator
from contextlib import contextmanager


class MissingExtra(ModuleNotFoundError):
    """A part of bitply needs a package that is not installed."""


@contextmanager
def extra(name: str, *packages: str) -> Iterator[None]:
    """Wraps the imports of an extra's packages, or of the one that has its name."""
    packages = packages or (name,)
    try:
        yield
    except ModuleNotFoundError as error:
        if (missing := str(error.name).partition(".")[0]) not in packages:
            raise
        raise MissingExtra(
            f"this part of bitply needs {missing}; install it with: pip install {' '.join(packages)}", name=missing
        ) from None
