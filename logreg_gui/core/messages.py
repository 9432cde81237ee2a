"""The ways in which work ends early without being a bug."""


class InputError(ValueError):
    """The user's input cannot be used. The message names the cause and is shown as it is."""


class Unreadable(InputError):
    """A file in another format or past a limit: no option for reading would help."""
