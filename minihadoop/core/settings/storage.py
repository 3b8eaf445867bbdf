"""Settings of file systems and the block store."""

from minihadoop.core.settings.setting import Setting, size, within

SETTINGS = [
    Setting(
        "fs.defaultFS",
        "hdfs://localhost:8020",
        str,
        "Where paths without a scheme lead: `hdfs://...` (the store), `file:///` or `webhdfs://HOST:PORT`.",
        ("fs.default.name",),
    ),
    Setting(
        "dfs.blocksize", "134217728", within(1, parse=size), "Block size of new files.", ("dfs.block.size",)
    ),
    Setting("dfs.replication", "1", within(1, 512), "Replicas of each block of a new file."),
]
