"""Errors whose message is written for the user, and is shown without a traceback."""


class CoherenceError(Exception):
    """Base of every error that the package raises on purpose."""


class InputError(CoherenceError):
    """A document cannot be read or written, or is past a limit."""


class ModelError(CoherenceError):
    """A model cannot be found, fetched, verified or run."""


class SettingsError(CoherenceError):
    """A settings or dismissals file cannot be used."""
