"""What the top of a CSV file says about the rest: its separator, its columns and where its rows start."""

from __future__ import annotations

import csv
import re
from codecs import BOM_UTF8
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from math import inf
from typing import Any, BinaryIO, NamedTuple

from minihadoop.core.errors import MinihadoopError
from minihadoop.mapreduce.formats.lines import refuse_other_than_text, whole_lines
from minihadoop.mapreduce.shuffle.keys import show

MAX_ROW = 64 << 20
SEPARATORS = ",;\t|"
SKIP_HINT = "If lines stand above the header, pass them over with CsvInput(skip=N)."
_SAMPLE_LINES = 100


class Layout(NamedTuple):
    separator: str
    quote: str | None
    padded: bool = False  # a space follows each separator, as in a file typed by hand
    names: tuple[str, ...] = ()  # empty without a header
    offset: int = 0  # of the line after the header
    line: int = 1  # its number

    def reader(self, lines: Iterable[str]) -> Any:
        csv.field_size_limit(max(MAX_ROW, csv.field_size_limit()))
        return csv.reader(
            lines,
            delimiter=self.separator,
            quotechar=self.quote,
            quoting=csv.QUOTE_MINIMAL if self.quote else csv.QUOTE_NONE,
            skipinitialspace=self.padded,
            strict=True,  # or a stray quote would swallow rows in silence
        )


def read_layout(
    file: BinaryIO, name: str, *, header: bool, separator: str | None, quote: str | None, skip: int
) -> Layout:
    lines = _lines(file, name)
    offset, number, first = 0, 1, ""
    for raw in lines:
        if number == 1 and raw.startswith(BOM_UTF8):
            offset, raw = len(BOM_UTF8), raw.removeprefix(BOM_UTF8)
        text = _decode(raw)
        if declared := re.fullmatch(r"sep=(.)\n", text):  # Excel's own hint
            separator = separator or declared[1]
        elif number > skip and text.strip(f" \n{separator or SEPARATORS}{quote or ''}"):
            first, lines = text, chain([raw], lines)
            break
        offset, number = offset + len(raw), number + 1
    sample = list(islice(lines, _SAMPLE_LINES))
    texts, where = list(map(_decode, sample)), f"{name}, line {number}"
    bare = _without_quoted_text(texts, quote)
    separator = separator or _find_separator(bare, where)
    padded = bool(first) and 0 < bare[0].count(separator) == bare[0].count(separator + " ")
    layout = Layout(separator, quote, padded, (), offset, number)
    if not (header and first):
        return layout
    reader = layout.reader(texts)
    try:
        names = _column_names(next(reader), where)
    except csv.Error as error:
        raise malformed(where, error) from None
    taken = sample[: reader.line_num]
    return layout._replace(names=names, offset=offset + sum(map(len, taken)), line=number + len(taken))


def malformed(where: str, cause: object) -> MinihadoopError:
    cause = "a quote is never closed" if str(cause) == "unexpected end of data" else cause
    return MinihadoopError(
        f"{where} is not valid CSV: {cause}. A quote inside a quoted field must be doubled. "
        "If quotes are ordinary text in this file, use CsvInput(quote=None)."
    )


def _lines(file: BinaryIO, name: str) -> Iterator[bytes]:
    for place, block in enumerate(whole_lines(file.read, inf, name)):
        if not place:
            refuse_other_than_text(block, name)
        yield from block.splitlines(keepends=True)


def _decode(line: bytes) -> str:
    return line.rstrip(b"\r\n").decode("utf-8", "surrogateescape") + "\n"


def _without_quoted_text(lines: list[str], quote: str | None) -> list[str]:
    text = "".join(lines)
    if quote:
        mark = re.escape(quote)
        text = re.sub(rf"(?<!\w){mark}[^{mark}]*(?:{mark}{mark}[^{mark}]*)*{mark}?", "x", text)
    return [line for line in text.split("\n") if line.strip()] or [""]


def _find_separator(rows: list[str], where: str) -> str:
    """The one in the first row. Of several, the one that every row has equally often."""
    first, *others = rows
    present = [each for each in SEPARATORS if each in first]
    if not present:
        for each in SEPARATORS:
            if others and all(each in row for row in others[len(others) // 2 :]):
                raise MinihadoopError(
                    f"{where} has one field, but the lines below it have {each!r} in them. {SKIP_HINT} "
                    'If the file has one column, use CsvInput(separator=",").'
                )
        return ","
    steady = [each for each in present if all(row.count(each) == first.count(each) for row in others)]
    if len(choices := steady or present) > 1:
        raise MinihadoopError(
            f"{where}: the separator could be {' or '.join(map(repr, choices))}. "
            f"Say which, as in CsvInput(separator={choices[-1]!r})."
        )
    return choices[0]


def _column_names(row: list[str], where: str) -> tuple[str, ...]:
    names = [name.strip() for name in row]
    while names and not names[-1]:  # a spreadsheet's unused columns
        names.pop()
    for name, times in Counter(names).items():
        if times > 1:
            raise MinihadoopError(
                f"{where}: the header has {times} columns named {show(name)}. "
                f"To get rows as lists, use CsvInput(header=False). {SKIP_HINT}"
            )
    return tuple(names)


def check_characters(separator: str | None, quote: str | None) -> None:
    for role, text in (("separator", separator), ("quote", quote)):
        if text is not None and not (len(text) == 1 and text.isascii() and text not in "\0\r\n"):
            raise MinihadoopError(f"A CSV {role} is one ASCII character other than a line end, not {text!r}.")
    if quote and quote == separator:
        raise MinihadoopError(f"{quote!r} cannot be both the separator and the quote.")
