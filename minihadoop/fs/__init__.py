"""One FileSystem protocol, its implementations, and paths on them."""
