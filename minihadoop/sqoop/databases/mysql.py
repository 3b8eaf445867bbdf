"""MySQL and MariaDB, through PyMySQL."""

from __future__ import annotations

import re
import ssl
from collections.abc import Iterator, Sequence
from typing import Any

import pymysql
import sqlalchemy as sa
from pymysql.constants import CLIENT, FIELD_TYPE

from minihadoop.core.errors import MinihadoopError
from minihadoop.sqoop.columns import NULL, SEPARATOR, Cells, Column, Kind, Rows
from minihadoop.sqoop.databases.base import (
    CONNECT_SECONDS,
    Database,
    Result,
    Statement,
    Table,
    fetch_batches,
    to_cell,
)
from minihadoop.sqoop.databases.mysql_rows import single_values

_KINDS = {
    getattr(FIELD_TYPE, name): kind
    for names, kind in {
        "TINY SHORT INT24 LONG LONGLONG YEAR BIT": Kind.INTEGER,
        "DECIMAL NEWDECIMAL": Kind.DECIMAL,
        "FLOAT": Kind.FLOAT,
        "DOUBLE": Kind.DOUBLE,
        "DATE NEWDATE": Kind.DATE,
        "TIME": Kind.TIME,
        "DATETIME TIMESTAMP": Kind.TIMESTAMP,
        "JSON NULL": Kind.TEXT,
    }.items()
    for name in names.split()
}
_BINARY_CHARSET = 63

# What makes the server spell a column as `Cells` are. A FLOAT on its own is cut to six digits.
_SPELLINGS = {
    Kind.TEXT: "IFNULL(CONVERT({name} USING utf8mb4), {null})",
    Kind.BINARY: "IF({name} IS NULL, {null}, HEX({name}))",
    Kind.FLOAT: "IFNULL({name} + 0e0, {null})",
    Kind.INTEGER: "IFNULL({name} + 0, {null})",
    Kind.BOOLEAN: "IFNULL({name} + 0, {null})",
}
_STRICT = "SET sql_mode = CONCAT_WS(',', NULLIF(@@sql_mode, ''), 'STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO')"
_ENGINE_WITHOUT_TRANSACTIONS = """
    SELECT engine FROM information_schema.tables JOIN information_schema.engines USING (engine)
    WHERE table_schema = COALESCE(:schema, DATABASE()) AND table_name = :name AND transactions <> 'YES'
"""


class _Cursor(pymysql.cursors.SSCursor):  # type: ignore[misc]
    def __del__(self) -> None:
        """PyMySQL's own would read the rest of an abandoned result, from a connection that is closed."""


class MySQL(Database):
    url = "mysql+pymysql://"
    driver_errors = (pymysql.Error,)

    def log_in(self) -> Any:
        address = self.address
        connection = pymysql.connect(
            host=address.host,
            port=address.port,
            database=address.database or None,
            user=address.user,
            password=(address.password or "").encode(errors="surrogateescape"),
            charset="utf8mb4",
            connect_timeout=CONNECT_SECONDS,
            read_timeout=CONNECT_SECONDS,  # for the greeting, which another kind of server never sends
            client_flag=CLIENT.FOUND_ROWS,  # an UPDATE that changes nothing still counts its rows
            **self._encryption(),
        )
        connection._read_timeout = None
        return connection

    def _encryption(self) -> dict[str, Any]:
        given = {name: value.lower().replace("_", "-") for name, value in self.address.parameters.items()}
        mode = given.get("sslmode") or (
            "disabled" if given.get("usessl") == "false"
            else "verify-ca" if given.get("verifyservercertificate") == "true"
            else "required" if given.get("requiressl") == "true"
            else "preferred"
        )  # fmt: skip
        if mode in ("disabled", "disable", "preferred"):
            return {"ssl_disabled": mode != "preferred"}
        if mode not in ("required", "trust", "verify-ca", "verify-identity", "verify-full"):
            raise MinihadoopError(
                "sslMode must be DISABLED, PREFERRED, REQUIRED, VERIFY_CA or VERIFY_IDENTITY."
            )
        context = ssl.create_default_context(cafile=self.address.parameters.get("serversslcert"))
        context.check_hostname = mode in ("verify-identity", "verify-full")
        context.verify_mode = ssl.CERT_REQUIRED if mode.startswith("verify") else ssl.CERT_NONE
        return {"ssl": context}

    def wording(self, error: BaseException) -> str:
        cause = getattr(error, "original_exception", None)
        words = getattr(cause, "strerror", None) or str(cause or (error.args or [error])[-1])
        return re.sub("; check the manual .* to use", "", words)

    def list_databases(self) -> list[str]:
        return sorted(sa.inspect(self.connection).get_schema_names())

    def list_tables(self) -> list[str]:
        return sorted(self._tables_and_views(None))  # as Sqoop has it for MySQL

    def _tables_and_views(self, schema: str | None) -> list[str]:
        if not (schema or self.address.database):
            raise MinihadoopError(
                f"--connect names no database. Add one: jdbc:mysql://{self.address}/DATABASE"
            )
        return super()._tables_and_views(schema)

    def primary_key(self, table: Table) -> list[str]:
        """Asked directly, since SQLAlchemy warns of each column type that it does not know."""
        name = self.connection.dialect.identifier_preparer.format_table(table.clause())
        return [row[4] for row in self._run(f"SHOW KEYS FROM {name} WHERE key_name = 'PRIMARY'", {})]

    def _run(self, sql: str, values: Any = None) -> Any:
        """Start a statement whose values come as the server's text, or as bytes if they are binary."""
        cursor = self.driver.cursor(_Cursor)
        decoders, self.driver.decoders = self.driver.decoders, {}
        try:
            cursor.execute(sql, values)
        finally:
            self.driver.decoders = decoders
        return cursor

    def describe(self, statement: Statement) -> list[Column]:
        cursor = self._run(*statement)
        cursor.fetchall()
        return [Column(field.name, self._kind(field)) for field in _fields(cursor)]

    def _kind(self, field: Any) -> Kind:
        tiny_is_bit = self.address.parameters.get("tinyint1isbit", "true").lower() != "false"
        if field.length == 1 and field.type_code in (
            FIELD_TYPE.BIT,
            FIELD_TYPE.TINY if tiny_is_bit else None,
        ):
            return Kind.BOOLEAN
        return _KINDS.get(field.type_code, Kind.BINARY if field.charsetnr == _BINARY_CHARSET else Kind.TEXT)

    def read(self, statement: Statement) -> Iterator[list[Cells]]:
        cursor = self._run(*statement)
        bits = [field.type_code == FIELD_TYPE.BIT for field in _fields(cursor)]

        def to_cells(place: int, values: Sequence[Any]) -> Cells:
            if bits[place]:
                values = [int.from_bytes(each, "big") if isinstance(each, bytes) else each for each in values]
            return list(map(to_cell, values))

        return fetch_batches(cursor, to_cells)

    def read_table(self, select: sa.Select[Any], columns: Sequence[Column]) -> Iterator[Rows]:
        """The server joins each row's cells, which leaves PyMySQL one value a row to take apart."""
        cells = (
            _SPELLINGS.get(column.kind, "IFNULL({name}, {null})").format(
                name="`{}`".format(column.name.replace("`", "``")), null=_binary(NULL)
            )
            for column in columns
        )
        row: sa.ColumnClause[Any] = sa.literal_column(f"CONCAT_WS({_binary(SEPARATOR)}, {', '.join(cells)})")
        for rows in single_values(self._run(*self.compile(select.with_only_columns(row)))):
            # What the server cannot fit in a packet becomes NULL, and CONCAT_WS leaves out a NULL.
            text = b"" if None in rows else SEPARATOR.join(rows) + SEPARATOR
            if text.count(SEPARATOR) != len(rows) * len(columns):
                raise MinihadoopError(
                    "A row is larger than the server's max_allowed_packet, or holds text that is not valid."
                )
            yield Rows(text, len(columns))

    def evaluate(self, sql: str) -> Result:
        self.driver.autocommit(True)
        cursor = self._run(sql)
        fields = _fields(cursor)
        widths = [field.length // (4 if self._kind(field) is Kind.TEXT else 1) for field in fields]
        return Result([field.name for field in fields], widths, iter(cursor.fetchone, None), cursor.rowcount)

    def begin(self) -> None:
        super().begin()
        self.connection.execute(sa.text(_STRICT))

    def check_can_undo(self, table: Table) -> None:
        names = {"schema": table.schema, "name": table.name}
        if engine := self.connection.scalar(sa.text(_ENGINE_WITHOUT_TRANSACTIONS), names):
            raise MinihadoopError(
                f"The table {table} uses {engine}, which cannot undo a failed export. "
                f"Change that first, with: ALTER TABLE {table} ENGINE=InnoDB"
            )


def _binary(mark: bytes) -> str:
    return f"CAST(x'{mark.hex()}' AS BINARY)"


def _fields(cursor: Any) -> list[Any]:
    """DB-API's `description` leaves out the character set, which alone tells text from bytes."""
    return list(cursor._result.fields) if cursor.description else []
