# Paths mean files on a server that every machine reaches: `minihadoop serve`, or a real HDFS.
# For a new cluster, `minihadoop cluster init HEAD` writes this folder, with the certificates and the token.
fs.defaultFS: swebhdfs://head:9871
minihadoop.web.token.file: ${conf.dir}/token
minihadoop.web.ca.file: ${conf.dir}/ca.pem

# If every machine mounts one folder at the same path, use that instead, and put the staging folder there too.
# fs.defaultFS: file:///
