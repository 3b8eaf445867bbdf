"""List the common friends of every pair of users.

minihadoop jar examples commonfriends IN [IN...] OUT

A line names a user and then their friends: `A B C D E`. Friendship is mutual, so the user is a common
friend of every two people on their list.
"""

import sys
from itertools import combinations

from minihadoop import Job, Mapper, Reducer

PUNCTUATION = str.maketrans(",;:", "   ")  # so `A: B, C` reads as `A B C`


class Pairs(Mapper):
    def map(self, offset, line, context):
        if names := line.translate(PUNCTUATION).split():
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
    Job(name="common friends", inputs=args[:-1], output=args[-1], mapper=Pairs, reducer=Common).run()


if __name__ == "__main__":
    main(sys.argv[1:])
