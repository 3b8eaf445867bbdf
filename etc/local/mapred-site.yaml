# Tasks run one at a time inside the command itself, so print() and breakpoint() reach the terminal.
mapreduce.framework.name: local
