from pathlib import Path

from tests.jobs_support import each_launcher, parts, write_job


@each_launcher
def test_tasks_do_not_share_a_random_state(mh, how):
    Path("in").write_text("a\nb\n")
    drawing = """
    import random, numpy.random
    rng, own = numpy.random.default_rng(), random.Random()
    own.random()
    class M(Mapper):
        def map(self, key, line, context):
            context.write(random.random(), (numpy.random.random(), rng.random(), own.random()))
    """
    write_job(drawing, "mapper=M, input_format='nline'")
    mh(f"jar job.py {how} in out")
    assert len(set(parts("out").split())) == 8


@each_launcher
def test_a_seeded_generator_stays_seeded(mh, how):
    Path("in").write_text("a\n")
    drawing = """
    import copy, random, numpy.random
    rng = numpy.random.default_rng(1)
    given, later, copied = random.Random(1), random.Random(), copy.copy(random.Random(1))
    later.seed(1)
    class M(Mapper):
        def map(self, key, line, context):
            context.write(rng.random() == numpy.random.default_rng(1).random())
            context.write(given.random() == later.random() == copied.random() == random.Random(1).random())
    """
    write_job(drawing, "mapper=M")
    mh(f"jar job.py {how} in out")
    assert parts("out") == "True\nTrue\n"


@each_launcher
def test_a_partitioner_may_use_hash(mh, how):
    Path("in").write_text("same\n" * 5)
    naming = "class M(Mapper):\n def map(self, key, line, context): context.write(line, hash(line))"
    write_job(naming, "mapper=M, input_format='nline'")
    mh(f"jar job.py {how} in out")
    assert len(set(parts("out").splitlines())) == 1
