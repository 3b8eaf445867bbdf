from tests.shims.shell import hadoop_shell as hadoop_shell
