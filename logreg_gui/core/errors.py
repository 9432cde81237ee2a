"""The two ways in which work ends early without being a bug."""


class InputError(ValueError):
    """The user's input cannot be used. The message names the cause and is shown as it is."""


class Cancelled(Exception):
    """The user no longer wants the result."""
