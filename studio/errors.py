class UserError(Exception):
    """Something the user can put right. The message names the cause and the cure, in one line."""


class UnrelatedError(UserError):
    """A file that was offered as a version of a document shares almost nothing with it."""


class RefusedError(UserError):
    """An edit was turned down before anything was changed."""


class NeedsWordError(RefusedError):
    """An edit that only a word processor can make safely."""


class StaleError(RefusedError):
    """An action was asked for on a state of the review that has since changed."""
