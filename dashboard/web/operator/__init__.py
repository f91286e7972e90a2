"""The routes that need the operator's PIN, and the one that takes it."""

from dashboard.web.operator import (
    downloads,
    health,
    hosting,
    matches,
    moderating,
    previewing,
    roster,
    sign_in,
)

OPERATOR = tuple(
    module.routes for module in (sign_in, hosting, matches, previewing, roster, moderating, downloads, health)
)
