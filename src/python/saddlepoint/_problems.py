"""Diagnostics as exceptions and warnings."""

import warnings
from collections.abc import Iterable
from typing import Any, NamedTuple


class Problem(NamedTuple):
    """One error or warning. Lines and columns count from 1, and `rendered` quotes the source."""

    code: str
    message: str
    help: str | None
    file: str | None
    line: int | None
    column: int | None
    rendered: str


class SaddleError(Exception):
    """A run failed. `problems` holds every error, and the other attributes tell of the first."""

    def __init__(self, problems: Iterable[tuple[Any, ...]]) -> None:
        self.problems = [Problem(*fields) for fields in problems]
        super().__init__(self.problems)
        self.code, self.message, self.help, self.file, self.line, self.column, _ = self.problems[0]

    def __str__(self) -> str:
        return "\n".join(problem.rendered for problem in self.problems).strip()


class SaddleWarning(UserWarning):
    """Something in a program is probably a mistake."""


def warn(fields: tuple[Any, ...]) -> None:
    warnings.warn(Problem(*fields).rendered.strip(), SaddleWarning, stacklevel=3)
