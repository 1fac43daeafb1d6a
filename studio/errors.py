class UserError(Exception):
    """Something the user can put right. The message names the cause and the cure, in one line."""


class StaleError(UserError):
    """An action was asked for on a state of the review that has since changed."""
