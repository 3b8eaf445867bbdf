"""Configuration, errors, ids and locks: what every other layer needs."""
