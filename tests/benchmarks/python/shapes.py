"""Jobs of awkward shapes: shapes.py SHAPE IN OUT."""

from minihadoop import Job, Mapper, Reducer


class Distinct(Mapper):
    def map(self, offset, line, context):
        context.write(line[:10], line[10:])


class OneKey(Mapper):
    def map(self, offset, line, context):
        context.write("all", line)


class Burst(Mapper):
    def map(self, offset, line, context):
        for number in range(int(line)):
            context.write(f"{number * 2654435761 % 2**32:010}", f"{number:090}")


class Length(Reducer):
    def reduce(self, key, values, context):
        context.write(key, sum(map(len, values)))


def main(args):
    mapper = {"distinct": Distinct, "one key": OneKey, "large values": Distinct, "burst": Burst}[args[0]]
    Job(inputs=args[1], output=args[2], mapper=mapper, reducer=Length, reducers=2).run()
