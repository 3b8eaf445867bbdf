"""Settings of Hadoop Streaming."""

from minihadoop.core.settings.setting import Setting

SETTINGS: list[Setting] = []
