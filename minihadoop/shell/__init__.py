"""The verbs of `minihadoop fs`. They know a file system only by its protocol."""
