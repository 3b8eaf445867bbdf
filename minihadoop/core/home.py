"""Where state lives, and who is asking."""

from __future__ import annotations

import os
import pwd


def home_path(*names: str) -> str:
    """A path under $MINIHADOOP_HOME. Nothing is created."""
    root = os.path.expanduser(os.environ.get("MINIHADOOP_HOME") or "~/.minihadoop")
    return os.path.join(os.path.abspath(root), *names)


def home_folder(*names: str) -> str:
    """A folder under $MINIHADOOP_HOME, created if need be. The home is private to its owner."""
    folder = home_path(*names)
    if not os.path.isdir(folder):
        os.makedirs(home_path(), mode=0o700, exist_ok=True)
        os.makedirs(folder, mode=0o700, exist_ok=True)
    return folder


def login_name() -> str:
    try:
        return pwd.getpwuid(os.getuid()).pw_name
    except KeyError:  # containers often run under an id that has no account
        return os.environ.get("USER") or str(os.getuid())


def user_name() -> str:
    """The user as Hadoop sees them."""
    return os.environ.get("HADOOP_USER_NAME") or login_name()
