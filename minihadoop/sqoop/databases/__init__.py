"""One module for each kind of database. Each is imported, with its driver, only when it is used."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import TYPE_CHECKING

from minihadoop.core.errors import MinihadoopError
from minihadoop.sqoop.jdbc import Address

if TYPE_CHECKING:
    from minihadoop.sqoop.databases.base import Database

_CLASSES = {"mysql": "MySQL", "postgresql": "PostgreSQL", "sqlite": "SQLite"}


@contextmanager
def connect(address: Address, create: bool = False) -> Iterator[Database]:
    """Open a database. Its errors leave the block as one line, and what was not committed is undone.

    `create` makes SQLite's file if it is missing.
    """
    module = import_module(f"{__name__}.{address.system}")
    database: Database = getattr(module, _CLASSES[address.system])(address, create)
    doing = f"Cannot connect to {address}"
    errors: tuple[type[Exception], ...]
    errors = (*database.errors, UnicodeError)  # the latter for a malformed host name
    try:
        with database.opened():
            doing = f"Error from {address}"
            yield database
    except UnicodeEncodeError:
        raise MinihadoopError(f"{doing}: an argument holds text that is not UTF-8.") from None
    except errors as error:
        raise MinihadoopError(f"{doing}: {database.explain(error)}") from None
