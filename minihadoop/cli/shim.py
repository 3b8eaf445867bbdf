"""Where the scripts that `minihadoop shims` writes come in. The first argument is the script's name."""

from __future__ import annotations

from minihadoop.cli import main as entry
from minihadoop.core.errors import UsageError

_YARN = {"app": ["application"], "logs": ["application", "-logs"]}
_DAEMONS = ("historyserver", "nodemanager", "resourcemanager", "secondarynamenode")
_INSTEAD = {
    "node": "There are no NodeManagers: tasks run on this machine's cores. See also: hdfs dfsadmin -report",
    "queue": "There are no queues: all jobs share this machine's cores. To list them: mapred job -list",
    "top": "To list the running jobs: yarn application -list",
    "distcp": "To copy within or between file systems: hadoop fs -cp SOURCE TARGET",
    **dict.fromkeys(_DAEMONS, "No daemon is needed. To start the web pages: start-all.sh"),
}


def main() -> None:
    entry.main(_route)


def _route(argv: list[str]) -> int:
    program, *args = argv
    if program == "sqoop":
        return entry.dispatch(["sqoop", *args])
    options: list[str] = []
    while args[:1] in (["--config"], ["--loglevel"]):
        options = args[:2] if args[0] == "--config" else options
        args = args[2:]
    if program == "jps" or program.endswith(".sh") or args[:1] == ["--daemon"]:
        from minihadoop.cli import daemons

        return daemons.run(program, args, options)
    if args and args[0] in _INSTEAD:
        raise UsageError(f"{program} {args[0]} is not supported. {_INSTEAD[args[0]]}")
    if program == "yarn" and args and args[0] in _YARN:
        args[:1] = _YARN[args[0]]
    return entry.dispatch(options + args)
