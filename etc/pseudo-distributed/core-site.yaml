# Paths mean files in the block store under $MINIHADOOP_HOME, relative to /user/NAME. This is the default.
fs.defaultFS: hdfs://localhost:8020

# Small blocks and several replicas make both visible in `minihadoop fsck / -files -blocks -locations`.
# dfs.blocksize: 1m
# dfs.replication: 3
