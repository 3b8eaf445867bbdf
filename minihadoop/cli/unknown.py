"""What to say to a command that minihadoop does not have."""

from __future__ import annotations

from difflib import get_close_matches

from minihadoop.cli.commands import COMMANDS
from minihadoop.core.errors import UsageError

_DAEMONS = ("historyserver", "nodemanager", "resourcemanager", "secondarynamenode")
_INSTEAD = {
    "node": "There are no NodeManagers: tasks run on this machine's cores. See also: hdfs dfsadmin -report",
    "queue": "There are no queues: all jobs share this machine's cores. To list them: mapred job -list",
    "top": "To list the running jobs: yarn application -list",
    "distcp": "To copy within or between file systems: hadoop fs -cp SOURCE TARGET",
    "balancer": "The datanodes share one disk. To restore missing replicas: hdfs fsck / -repair",
    **dict.fromkeys(_DAEMONS, "No daemon is needed. To start the web pages: start-all.sh"),
}
_COMMON_VERBS = ("cat", "copyFromLocal", "copyToLocal", "cp", "du", "get", "ls", "mkdir", "mv", "put", "rm")


def unknown_command(name: str) -> UsageError:
    if name in _INSTEAD:
        return UsageError(f"{name} is not supported. {_INSTEAD[name]}")
    verb = name.lstrip("-")
    nearest = [f"fs -{verb}"] if verb in _COMMON_VERBS else get_close_matches(name, COMMANDS, n=1)
    hint = f"Did you mean {nearest[0]}?" if nearest else "See: minihadoop --help"
    return UsageError(f"{name}: Unknown command. {hint}")
