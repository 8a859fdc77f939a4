"""Conditions such as ``zone=cold`` or ``free>=10``."""

import operator
import re
from collections.abc import Callable, Iterable
from datetime import date
from functools import partial

from .errors import BadInput
from .table import Condition, Record

OPERATORS = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
CLAUSE = re.compile(r"\s*(\w+)\s*(!=|<=|>=|=|<|>)\s*(\S.*?)\s*")


def _test(column: str, compare: Callable[..., bool], value: str, row: Record) -> bool:
    """Compare in the cell's own type. An empty cell meets no condition."""
    cell = row[column]
    if cell is None:
        return False
    if isinstance(cell, str):
        return compare(cell.casefold(), value.casefold())
    try:
        wanted = date.fromisoformat(value) if isinstance(cell, date) else int(value)
    except ValueError:
        raise BadInput(f"cannot compare {column} with {value!r}") from None
    return compare(cell, wanted)


def parse_conditions(clauses: Iterable[str], columns: list[str]) -> list[Condition]:
    conditions: list[Condition] = []
    for clause in clauses:
        match = CLAUSE.fullmatch(clause)
        if match is None:
            raise BadInput(f"write a condition like free>0, not {clause!r}")
        column, compare, value = match[1].lower(), OPERATORS[match[2]], match[3]
        if column not in columns:
            raise BadInput(f"no column {column!r}; use one of {', '.join(columns)}")
        conditions.append(partial(_test, column, compare, value))
    return conditions
