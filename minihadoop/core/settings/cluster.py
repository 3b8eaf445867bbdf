"""Settings of fully distributed mode."""

from minihadoop.core.settings.setting import Setting

SETTINGS: list[Setting] = []
