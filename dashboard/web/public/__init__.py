"""The routes that anyone may use. Their forms need no token, so they may only ask."""

from dashboard.web.public import api, guest, joining, offering

PUBLIC = (guest.routes, api.routes, offering.routes, joining.routes)
