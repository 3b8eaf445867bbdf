"""What happens inside a task: read a split, map, shuffle, reduce, write."""
