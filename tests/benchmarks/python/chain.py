"""Ten word counts, each of the one before."""

from minihadoop import Job, Mapper, Reducer


class Words(Mapper):
    def map(self, offset, line, context):
        for word in line.split():
            context.write(word, 1)


class Sum(Reducer):
    def reduce(self, word, counts, context):
        context.write(word, sum(counts))


def main(args):
    source, last = args
    for output in [*(f"{last}-{step}" for step in range(1, 10)), last]:
        Job(name="chain", inputs=source, output=output, mapper=Words, combiner=Sum, reducer=Sum).run()
        source = output
