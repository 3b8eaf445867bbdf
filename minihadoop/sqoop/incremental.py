"""Which rows are new since the last import."""

from __future__ import annotations

from typing import NamedTuple

import sqlalchemy as sa

from minihadoop.core.errors import MinihadoopError
from minihadoop.sqoop.arguments import Arguments
from minihadoop.sqoop.columns import Column, Kind
from minihadoop.sqoop.databases.base import Database, bound, column_named, is_null
from minihadoop.sqoop.java_text import java_text
from minihadoop.sqoop.source import Condition, Source
from minihadoop.sqoop.splits import bindable
from minihadoop.sqoop.values import parser

_TIMES = (Kind.DATE, Kind.TIMESTAMP, Kind.INSTANT)


class Increment(NamedTuple):
    conditions: list[Condition]
    last_value: str | None  # for the next import


def find_increment(database: Database, source: Source, arguments: Arguments) -> Increment | None:
    """None if there is nothing new."""
    column = source.column(arguments["check-column"], "--check-column")
    by_id = arguments["incremental"].lower() == "append"
    allowed = column.kind not in (Kind.TEXT, Kind.BINARY, Kind.BOOLEAN) if by_id else column.kind in _TIMES
    if not (allowed or (database.loosely_typed and column.kind is Kind.TEXT)):
        raise MinihadoopError(
            f"--check-column needs {'a number or ' * by_id}a date or timestamp, but {column.name} is "
            f"{column.kind.name.lower()}."
        )
    key = column_named(column.name)
    since = []
    if "last-value" in arguments:
        last = bound(_last_value(database, column, arguments["last-value"]))
        since = [key > last if by_id else key >= last]
    if by_id:
        (highest,) = database.first_row(database.compile(source.select([sa.func.max(key)], since)))
        if highest is None:
            return None if since else Increment([is_null(key)], None)
        until = key <= bound(bindable(highest, column.kind))
        following = java_text([highest.encode()], column.kind)[0].decode()
    else:
        # Whole seconds, as a column may keep no more: a row changed later in this second is then not missed.
        now = str(database.first_row(database.verbatim(database.current_time))[0])[:19]
        until = key < bound(now)
        # Likewise, rows of a DATE column may yet be changed today.
        following = now[:10] if column.kind is Kind.DATE else f"{now}.0"
    return Increment([*since, until] if since else [sa.or_(until, is_null(key))], following)


def _last_value(database: Database, column: Column, text: str) -> object:
    try:
        return parser(column.kind, database.loosely_typed)(text.strip("'\""))
    except ValueError as expected:
        raise MinihadoopError(f"--last-value is {text!r}, but {column.name} needs {expected}.") from None
