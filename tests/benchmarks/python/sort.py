"""Sort lines by their first ten characters."""

from minihadoop import Job, Mapper


class Cut(Mapper):
    def map(self, offset, line, context):
        context.write(line[:10], line[10:])


def main(args):
    Job(name="sort", inputs=args[0], output=args[1], mapper=Cut).run()
