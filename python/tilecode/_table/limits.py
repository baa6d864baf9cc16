"""The limits of a game at the page."""

IMPORT_BYTES = 256 * 1024
# A text grows as JSON in UTF-8: a line end takes two bytes, and € three.
REQUEST_BYTES = 4 * IMPORT_BYTES
NAME_LENGTH = 40
GAMES = 10_000
GAMES_FOR_VISITORS = 2_000  # Lower, so that visitors cannot leave the host without room.
LISTED_GAMES = 100  # At a time.
GAMES_LIKE_A_CODE = 200  # The newest saved games that begin as a code does are compared with it.
CONNECTIONS_TO_A_LINK = 50
MOVE_SECONDS = 30
REVIEW_SECONDS = 300
