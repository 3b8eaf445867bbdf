"""Say how the records that were written differ from those that were expected."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from minihadoop.testing.in_memory import Record

_SHOWN_AROUND = 2
_MOST_LINES = 60


def difference(title: str, expected: Sequence[Record], written: Sequence[Record], *, ordered: bool) -> str:
    """Empty if there is none. Records are compared with ==, so that pytest.approx may stand in one."""
    if list(written) == list(expected):
        return ""
    unexpected, missing, labels = list(written), [], []
    for record in expected:
        if record in unexpected:
            labels.append(repr(unexpected.pop(unexpected.index(record))))
        else:
            missing.append(record)
            labels.append(repr(record))
    heading = f"{title}: {len(expected)} expected, {len(written)} written."
    if ordered:
        lines = list(_aligned(labels, list(map(repr, written))))
        if not missing and not unexpected:
            heading += " Only the order differs; run_test(ordered=False) ignores it."
    else:
        lines = [
            *(f"missing     {each!r}" for each in missing),
            *(f"unexpected  {each!r}" for each in unexpected),
        ]
        if not lines:
            return ""
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES:] = [f"and {len(lines) - _MOST_LINES} more lines"]
    return "\n  ".join(
        [heading, *(lines or ["They print alike, but are not equal. Does their class lack __eq__?"])]
    )


def _aligned(expected: list[str], written: list[str]) -> Iterator[str]:
    matcher = SequenceMatcher(None, expected, written, autojunk=False)
    for place, group in enumerate(matcher.get_grouped_opcodes(_SHOWN_AROUND)):
        if place:
            yield "..."
        for tag, start, stop, written_start, written_stop in group:
            label = "ok" if tag == "equal" else "missing"
            yield from (f"{label:<12}{each}" for each in expected[start:stop])
            if tag != "equal":
                yield from (f"unexpected  {each}" for each in written[written_start:written_stop])
