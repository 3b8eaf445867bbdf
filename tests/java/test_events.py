import random

from minihadoop.java.events import Event, EventReader


def test_events_are_told_from_prints_wherever_the_pipe_cuts_them():
    event = b"\x7f<minihadoop>WARN\x1fa.B\x1fmain\x1ftwo\nlines\x1ftrace\n\x7f</minihadoop>"
    data = b"no newline\x7f<mini" + event + event + b"\xff\x7f"
    expected = Event("WARN", "a.B", "main", "two\nlines", "trace\n")
    for seed in range(200):
        cuts = sorted(random.Random(seed).sample(range(1, len(data)), seed % 30))
        chunks = [data[start:end] for start, end in zip([0, *cuts], [*cuts, None], strict=True)]
        reader = EventReader()
        pieces = [piece for chunk in [*chunks, b""] for piece in reader.feed(chunk)]
        assert [piece for piece in pieces if isinstance(piece, Event)] == [expected] * 2
        shape = b"".join(b"|" if isinstance(piece, Event) else piece for piece in pieces)
        assert shape == b"no newline\x7f<mini||\xff\x7f"


def test_a_prompt_is_not_held_back():
    assert list(EventReader().feed(b"Name: ")) == [b"Name: "]
