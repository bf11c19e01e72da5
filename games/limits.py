"""Limits on what one person can ask of the site. docs/limits.md explains them."""

from accounts.limits import Limit

FRAME_CHARACTERS = 4096
FRAMES_A_SECOND = 20
FRAME_BURST = 100
SECONDS_TO_STORE = 4
SOCKETS_A_USER = 16
OPEN_ROOMS_A_USER = 10
CLUBS_A_USER = 30
MEMBERS_A_CLUB = 500
TABLES_A_CLUB = 50
RULE_SETS_A_CLUB = 6
REQUESTS_A_CLUB = 250
API_BODY_BYTES = 4096
API_WAIT_SECONDS = 50
API_WAITS_A_USER = 16
API_WAITS_A_PROCESS = 2000

POSTED_ACTIONS = Limit("actions", most=200, seconds=10)
API_REQUESTS = Limit("api", most=150, seconds=5)
CHAT = Limit("chat", most=20, seconds=30)
NEW_ROOMS = Limit("rooms", most=40, seconds=600)
REVIEWS = Limit("reviews", most=20, seconds=3600)
UPLOADS = Limit("uploads", most=30, seconds=600)
WRONG_ROOM_NUMBERS = Limit("numbers", most=40, seconds=600, guards_a_secret=True)
NAME_CLAIMS = Limit("names", most=60, seconds=600, guards_a_secret=True)
