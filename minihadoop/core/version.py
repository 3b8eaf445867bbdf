__version__ = "0.1.0"

# The release whose formats and messages we follow. Clients choose their flags by it.
HADOOP_VERSION = "3.5.0"
