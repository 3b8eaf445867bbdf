"""`minihadoop serve`: the pages and WebHDFS."""
