"""Saddle: a small language for game theory, with exact and verified answers.

>>> Session().call("value", [[4, 1], [1, 2]])
Fraction(7, 4)
"""

from typing import Any

from . import _native
from ._problems import Problem, SaddleError, SaddleWarning
from ._session import Session

__all__ = ["Problem", "SaddleError", "SaddleWarning", "Session", "run"]
__version__ = _native.VERSION


def run(source: str, *, timeout: float | None = None, max_memory: int | None = None) -> list[Any]:
    """Run a program in a session of its own, and return the values that it prints."""
    return Session(timeout=timeout, max_memory=max_memory).run(source)


def load_ipython_extension(shell: Any) -> None:
    """Add the `%%saddle` cell. `%load_ext saddlepoint` calls this."""
    from ._notebook import register

    register(shell)
