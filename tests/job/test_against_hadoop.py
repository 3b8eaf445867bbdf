import os
from pathlib import Path

from tests.benchmarks import inputs
from tests.benchmarks.jobs import build_peer, digests, run
from tests.support import REFERENCE, missing, need_program, needs_shared


@needs_shared
def test_word_count_of_a_real_text_gives_hadoops_bytes(mh):
    need_program("javac")
    if not inputs.GCIDE.exists():
        missing("Debian's dict-gcide")
    Path("in").write_bytes(inputs.gcide())
    peer = build_peer(str(REFERENCE), os.getcwd())
    mh("fs -put in")
    mh("fs -D dfs.blocksize=1m -put in small-blocks")
    for reducers in (1, 3):
        option = f"-Dmapreduce.job.reduces={reducers}"
        run(str(REFERENCE), "jar", peer, option, "wordcount", "in", f"theirs{reducers}")
        for source in ("in", "small-blocks"):
            mh(f"jar examples wordcount {option} {source} {source}{reducers}")
            mh(f"fs -get {source}{reducers}")
            assert len(digests(f"{source}{reducers}")) == reducers
            assert digests(f"{source}{reducers}") == digests(f"theirs{reducers}")
