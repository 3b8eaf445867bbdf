from pathlib import Path

import pytest


@pytest.fixture
def fs(mh):
    """Runs `minihadoop fs LINE` and gives what it printed: stdout, or stderr if it is to fail."""

    def run(line, code=0, **options):
        result = mh(f"fs {line}", code=code, **options)
        return result.stderr if code else result.stdout

    return run


@pytest.fixture
def files():
    """Makes local files from {path: text}."""

    def make(texts):
        for name, text in texts.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(text)

    return make
