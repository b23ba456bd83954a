"""Errors whose message is fit to show to the person using tagahead."""


class TagaheadError(Exception):
    """A failure with a known cause. ``code`` is the stable name that API clients see."""

    code = "failed"


class BadInput(TagaheadError):
    code = "bad_input"


class TooLarge(BadInput):
    code = "too_large"


class NotFound(TagaheadError):
    code = "not_found"


class Unauthorized(TagaheadError):
    code = "unauthorized"


class Forbidden(TagaheadError):
    code = "forbidden"


class RateLimited(TagaheadError):
    code = "rate_limited"


class Unavailable(TagaheadError):
    """A part that the request needs (model, database, Redis) is away; a retry may work."""

    code = "unavailable"


class Unreadable(TagaheadError):
    """A pack, model or database is damaged or comes from a newer release."""

    code = "unreadable"
