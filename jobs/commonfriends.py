"""List the common friends of every pair of users.

minihadoop jar examples commonfriends IN [IN...] OUT

A line names a user and then their friends: `A B C D E`. Friendship is mutual, so the user is a common
friend of every two people on their list.
"""

import re
import sys
from itertools import combinations

from minihadoop import Job, Mapper, Reducer

NAME = re.compile(r'[^\s,;:|"()\[\]]+')  # so `A: B, C` and `A -> [B, C]` read as `A B C`


class Pairs(Mapper):
    def map(self, offset, line, context):
        names = NAME.findall(line.replace("->", " "))
        if names and not names[0].startswith("#"):
            user, friends = names[0], sorted(set(names[1:]))
            for one, other in combinations(friends, 2):
                context.write(f"{one},{other}", user)


class Common(Reducer):
    def reduce(self, pair, users, context):
        context.write(pair, ",".join(sorted(users)))


def main(args):
    if len(args) < 2:
        print("Usage: commonfriends <in> [<in>...] <out>", file=sys.stderr)
        sys.exit(2)
    result = Job(name="common friends", inputs=args[:-1], output=args[-1], mapper=Pairs, reducer=Common).run()
    if not result.counters["Map-Reduce Framework"]["Reduce output records"]:
        print("Nobody has two friends. Does each line list a user and all their friends?", file=sys.stderr)


if __name__ == "__main__":
    main(sys.argv[1:])
