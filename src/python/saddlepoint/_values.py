"""Turns floats, NumPy arrays, pandas frames and the like into what the language has."""

import sys
from collections.abc import Mapping, Sequence
from collections.abc import Set as AbstractSet
from decimal import Decimal
from fractions import Fraction
from numbers import Rational, Real
from typing import Any

_MOST_DIGITS = 315_000


def simplified(value: Any) -> object:
    """Simplify the outermost layer. The caller goes on with what that holds."""
    if isinstance(value, float):
        return _exact(Decimal(float.__repr__(value)))
    if isinstance(value, Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    if isinstance(value, Real | Decimal):
        # NumPy writes the shortest decimal for a float's own width.
        return _exact(Decimal(str(value)))
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, AbstractSet):
        return set(value)
    if isinstance(value, Sequence) and not isinstance(value, bytes | bytearray):
        return list(value)
    # Neither package is imported here, since a value of its types proves that it is loaded.
    if numpy := sys.modules.get("numpy"):
        if isinstance(value, numpy.bool_):
            return bool(value)
        if isinstance(value, numpy.matrix):
            return numpy.asarray(value)
        if isinstance(value, numpy.ndarray) and value is not numpy.ma.masked:
            return list(value) if value.ndim else value[()]
    if pandas := sys.modules.get("pandas"):
        if isinstance(value, pandas.Series):
            return _labelled(value.index, _cells(value))
        if isinstance(value, pandas.DataFrame):
            rows = zip(*(_cells(column) for _, column in value.items()), strict=True)
            return _labelled(value.index, [_labelled(value.columns, row) for row in rows])
    raise TypeError(f"Saddle has no value like this {type(value).__name__}")


def _exact(number: Decimal) -> Fraction:
    if not number.is_finite():
        raise ValueError(f"{number} is not a number that Saddle has")
    if abs(number.adjusted()) > _MOST_DIGITS:
        raise ValueError(f"{number} has too many digits")
    return Fraction(number)


def _cells(column: Any) -> list[object]:
    cells = zip(column.array, column.isna(), strict=True)
    return [None if is_missing else cell for cell, is_missing in cells]


def _labelled(labels: Any, items: Sequence[object]) -> object:
    """An axis that pandas has only numbered gives a list, and any other a map."""
    if isinstance(labels, sys.modules["pandas"].RangeIndex):
        return items
    if not labels.is_unique:
        raise ValueError(f"the label {labels[labels.duplicated()][0]!r} is used twice")
    return dict(zip(labels, items, strict=True))
