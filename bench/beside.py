"""Asks the release questions, in a process of its own, between the turns of a benchmark."""

import json
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from released import released_python

SERVE = """
import json, sys
for line in sys.stdin:
    print(json.dumps(answer(*json.loads(line))), flush=True)
"""


@contextmanager
def released_worker(source: str) -> Iterator[Callable[..., Any]]:
    """Gives a function that calls the source's `answer`, with arguments that JSON can hold."""
    command = [str(released_python()), "-c", source + SERVE]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as it:

        def ask(*arguments: object) -> Any:
            assert it.stdin
            assert it.stdout
            print(json.dumps(arguments), file=it.stdin, flush=True)
            return json.loads(it.stdout.readline())

        yield ask
