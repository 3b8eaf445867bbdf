"""A word count whose tasks wait, halfway through one phase, for the file `gate`: gated.py PHASE IN OUT"""

import subprocess
import time

from minihadoop import Job, Mapper, Reducer, configuration, filesystem


def wait_at_the_gate(phase, context):
    context.counter("Gated", phase).increment(1)
    if context.conf["phase"] == phase:
        subprocess.Popen(["sleep", "600"])  # whatever ends the attempt must end this too
        print("waiting in", phase)
        while not filesystem().exists(context.conf.get("gate", "gate")):
            context.set_status("at the gate")
            time.sleep(0.2)


class Words(Mapper):
    def map(self, offset, line, context):
        for word in line.split():
            context.write(word, 1)

    def cleanup(self, context):
        wait_at_the_gate("map", context)


class Sum(Reducer):
    def reduce(self, word, counts, context):
        context.write(word, sum(counts))

    def cleanup(self, context):
        wait_at_the_gate("reduce", context)


def main(args):
    configuration()["phase"] = args[0]
    Job(inputs=args[1], output=args[2], mapper=Words, reducer=Sum, reducers=4).run()
