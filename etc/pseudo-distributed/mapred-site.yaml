# Each task runs in a process of its own, and what it prints is kept for `minihadoop job -logs`.
mapreduce.framework.name: pseudo

# Tasks that run at once, over all jobs. The default is the number of cores.
# minihadoop.task.slots: 2
