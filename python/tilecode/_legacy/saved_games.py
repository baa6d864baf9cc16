"""The games database of release 1, whose `details` lack what release 2 added."""

from typing import Any


def with_all_details(details: dict[str, Any]) -> dict[str, Any]:
    """A row's `details` as they are written today."""
    seats = zip("AB", details["players"], strict=True)
    bot = next((details["tags"].get(seat) for seat, kind in seats if kind == "bot"), None)
    filled = {"game_id": 0, "bot": bot, "by_host": None, **details}
    if filled["by_host"] is None:
        # Nobody noted who began it. Only a live game can hold a seat that is somebody else's.
        filled["by_host"] = details["mode"] != "friend"
    return filled
