"""The commands, declared once. Each module has `run(args) -> int` and is imported only when called."""

from typing import NamedTuple


class Command(NamedTuple):
    module: str
    group: str
    summary: str


COMMANDS = {
    "fs": Command("fs", "Files", "List, copy, read and remove files."),
    "dfs": Command("fs", "Files", "Another name for fs."),
    "fsck": Command("fsck", "Files", "Check files, blocks and replicas, and repair them."),
    "dfsadmin": Command("dfsadmin", "Files", "Report on the store; set safe mode and quotas."),
    "datanode": Command("datanode", "Files", "List, stop and start the simulated datanodes."),
    "namenode": Command("namenode", "Files", "With -format, empty the store and the job history."),
    "jar": Command("jar", "Jobs", "Run a Python job, a bundled example or a Java jar."),
    "streaming": Command("streaming", "Jobs", "Run programs as mapper and reducer."),
    "job": Command("job", "Jobs", "List, inspect and kill jobs."),
    "application": Command("application", "Jobs", "List and kill jobs under their YARN names."),
    "new": Command("new", "Jobs", "Start a job with its tests and sample input."),
    "classpath": Command("classpath", "Jobs", "Print the class path to compile Java jobs against."),
    "sqoop": Command("sqoop", "Jobs", "Import tables from a database and export to one."),
    "serve": Command("serve", "Set-up", "Serve the job pages, the file browser and WebHDFS."),
    "shims": Command("shims", "Set-up", "Write hadoop, hdfs, mapred and yarn commands that call this one."),
    "cluster": Command("cluster", "Set-up", "Make a cluster's certificates and start its head and workers."),
    "conf": Command("conf", "Set-up", "Show each setting and where it came from."),
    "getconf": Command("getconf", "Set-up", "Print one setting."),
    "version": Command("version", "Set-up", "Print the Hadoop version followed, and our own."),
}
