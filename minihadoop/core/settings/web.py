"""Settings of the server and its clients."""

from minihadoop.core.settings.setting import Setting

SETTINGS: list[Setting] = []
