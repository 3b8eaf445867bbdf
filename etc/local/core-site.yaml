# Paths mean files on your own disk, relative to the working directory.
fs.defaultFS: file:///
