"""Work that suits Python badly: hard.py tuples|collatz IN OUT"""

from minihadoop import Job, Mapper, Reducer


class Tuples(Mapper):
    def map(self, offset, line, context):
        context.write((line[:2], line[2:4]), 1)


class Collatz(Mapper):
    def map(self, offset, line, context):
        number, steps = int(line), 0
        while number > 1:
            number = 3 * number + 1 if number % 2 else number // 2
            steps += 1
        context.write(str(steps), 1)


class Sum(Reducer):
    def reduce(self, key, counts, context):
        context.write(key, sum(counts))


def main(args):
    mapper = {"tuples": Tuples, "collatz": Collatz}[args[0]]
    Job(inputs=args[1], output=args[2], mapper=mapper, reducer=Sum).run()
