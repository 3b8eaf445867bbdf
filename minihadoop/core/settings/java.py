"""Settings of Java jobs."""

from minihadoop.core.settings.setting import Setting

SETTINGS: list[Setting] = []
