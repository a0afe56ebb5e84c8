"""The interpreter as Python sees it."""

from typing import Any

from . import _native


class Session:
    """Runs one piece of source after another, and keeps their definitions.

    An exact number comes back as an `int` or a `Fraction`, an approximate one as a `float`, a map
    as a `dict`, a list or a set as a `list`, and a formula, a game or a function as its text.
    A mistake raises `SaddleError`, after which the session can go on.

    `timeout` limits each call, in seconds, and `max_memory` the whole session, in bytes.
    """

    def __init__(self, *, timeout: float | None = None, max_memory: int | None = None) -> None:
        self._interpreter = _native.Interpreter(timeout, max_memory)

    def run(self, source: str) -> list[Any]:
        """Run statements, asserts included, and return the values that they print."""
        return self._interpreter.run(source)

    def eval(self, expression: str) -> Any:
        """Return the value of an expression."""
        return self._interpreter.eval(expression)

    def call(self, function: str, /, *by_position: object, **by_name: object) -> Any:
        """Call a function, your own or a built-in, with Python values."""
        return self._interpreter.call(function, by_position, by_name)

    def define(self, name: str, value: object) -> None:
        """Give a name to a Python value, as `let` does."""
        self._interpreter.define(name, value)
