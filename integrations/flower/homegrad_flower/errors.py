"""The one kind of error that the package raises."""


class HomegradError(Exception):
    """A failure whose message names the cause. It may be sent to the SuperLink, so it never holds a key."""
