"""The embedded HDFS: a namespace in SQLite, and blocks in simulated datanodes. See docs/store.md."""
