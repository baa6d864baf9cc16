"""Many level-8 searches at once: is each answered, and how long does a friend's move then take?

Run `python bench/busy_server.py`. For this tree and for the release it starts `tilecode play`
on loopback, asks for the machine's first move in many games at once, and meanwhile plays one game
between friends.
"""

import argparse
import asyncio
import json
import statistics
import sys
import tempfile
import time

from friends import Pair, call, serving
from released import released_python

PAUSE = 0.03  # Mean seconds before a friend's move.


async def friends_latency(port: int) -> float:
    """The median, in milliseconds."""
    pair = Pair(port, 0)
    await pair.sit_down()
    return 1000 * statistics.median(await pair.play(PAUSE))


async def ready_to_search(port: int) -> str:
    plan = {"mode": "machine", "opponent": "8", "seat": "A", "rules": "standard"}
    link: str = json.loads(await call(port, "games", plan))["link"]
    await call(port, f"games/{link}/fill", {})
    return link


async def measure(name: str, port: int, games: int) -> None:
    idle = await friends_latency(port)
    links = [await ready_to_search(port) for _ in range(games)]
    began = time.perf_counter()
    asked = (call(port, f"games/{link}/advance", {"ply": 24}) for link in links)
    searches = asyncio.gather(*asked, return_exceptions=True)
    busy = await friends_latency(port)
    if searches.done():
        print("The searches ended before the friends' game did.")
    answered = sum(isinstance(answer, bytes) for answer in await searches)
    seconds = time.perf_counter() - began
    print(f"{name:9} {answered:5} of {games} {seconds:8.1f} {idle:8.1f} {busy:8.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=32)
    games = parser.parse_args().games
    pythons = {"this": sys.executable, "released": str(released_python())}
    print("server       answered  after/s  idle/ms  busy/ms")
    for name, python in pythons.items():
        with tempfile.TemporaryDirectory() as folder, serving(folder, python) as port:
            asyncio.run(measure(name, port, games))


if __name__ == "__main__":
    main()
