"""From map to reduce: partition, sort, spill and merge, always on whole columns of keys and values."""
