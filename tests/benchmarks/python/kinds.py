"""Sum a number for each name, in many ways: kinds.py KIND IN OUT. Rows hold name, day and amount."""

from minihadoop import Job, Mapper, Reducer


class Sum(Reducer):
    def reduce(self, key, amounts, context):
        context.write(key, sum(amounts))


class Mean(Reducer):
    def reduce(self, key, pairs, context):
        totals, counts = zip(*pairs, strict=True)
        context.write(key, sum(totals) / sum(counts))


class First(Reducer):
    def reduce(self, key, values, context):
        context.write(key, next(values))


class Rows(Mapper):
    def map(self, offset, line, context):
        name, _, amount = line.split("\t")
        context.write(name, float(amount))


class ByNumber(Mapper):
    def map(self, offset, line, context):
        _, day, amount = line.split("\t")
        context.write(int(day), float(amount))


class ByTuple(Mapper):
    def map(self, offset, line, context):
        name, day, amount = line.split("\t")
        context.write((name, int(day)), float(amount))


class Tuples(Mapper):
    def map(self, offset, line, context):
        name, _, amount = line.split("\t")
        context.write(name, (float(amount), 1))


class Dicts(Mapper):
    def map(self, offset, line, context):
        name, day, amount = line.split("\t")
        context.write(name, {"day": day, "amount": amount})


class Rest(Mapper):
    def map(self, name, rest, context):
        context.write(name, float(rest.partition("\t")[2]))


class Whole(Mapper):
    def map(self, path, text, context):
        for line in text.splitlines():
            Rows.map(self, 0, line, context)


class Named(Mapper):
    def map(self, number, row, context):
        context.write(row["name"], float(row["amount"]))


KINDS = {
    "text keys, float values": {"mapper": Rows},
    "with a combiner": {"mapper": Rows, "combiner": Sum},
    "number keys": {"mapper": ByNumber},
    "tuple keys": {"mapper": ByTuple},
    "tuple values": {"mapper": Tuples, "reducer": Mean},
    "dict values": {"mapper": Dicts, "reducer": First},
    "secondary sort": {
        "mapper": ByTuple,
        "reducer": First,
        "sort_key": lambda key: (key[0], -key[1]),
        "group_by": lambda key: key[0],
    },
    "map only": {"mapper": Rows, "reducers": 0, "output_format": "typed"},
    "keyvalue": {"mapper": Rest, "input_format": "keyvalue"},
    "nline": {
        "mapper": Rows,
        "input_format": "nline",
        "conf": {"mapred.line.input.format.linespermap": 10**5},
    },
    "wholefile": {"mapper": Whole, "input_format": "wholefile"},
    "csv": {"mapper": Named, "input_format": "csv"},
    "jsonl": {"mapper": Named, "input_format": "jsonl"},
    "typed": {"input_format": "typed"},
}


def main(args):
    Job(inputs=args[1], output=args[2], **{"reducer": Sum, "reducers": 2, **KINDS[args[0]]}).run()
