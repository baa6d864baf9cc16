"""Fit the evaluation from nothing. The default seed gives the shipped weights, byte for byte."""

import argparse
import signal
import sys
import time
from multiprocessing import get_context
from pathlib import Path

from tilecode._machine.evaluator import SHIPPED
from tilecode._machine.fit.generations import SCHEDULE, fit


def main() -> None:
    parser = argparse.ArgumentParser("python -m tilecode._machine.fit", description=__doc__)
    parser.add_argument("out", type=Path, help="the weights file, written after each generation")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--workers", type=int, help="processes; the result does not depend on it")
    options = parser.parse_args()
    if not 0 <= options.seed < 2**32:
        parser.error(f"--seed must be from 0 to {2**32 - 1}")
    if options.workers is not None and options.workers < 1:
        parser.error("--workers must be at least 1")

    began = time.perf_counter()
    # Workers are born deaf to Ctrl-C. This process hears it, and ends them as it leaves the pool.
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        with get_context("spawn").Pool(options.workers) as pool:
            signal.signal(signal.SIGINT, handler)
            for step, evaluator in enumerate(fit(options.seed, mapper=pool.imap), 1):
                evaluator.save(options.out)
                minutes = (time.perf_counter() - began) / 60
                print(f"step {step} of {len(SCHEDULE) + 1}, {minutes:.1f} min", file=sys.stderr)
    except OSError as error:
        sys.exit(f"{options.out}: {error.strerror}")
    except KeyboardInterrupt:
        sys.exit(130)
    is_same = options.out.read_bytes() == SHIPPED.read_bytes()
    print(f"Wrote {options.out}: {'the same as' if is_same else 'not'} the shipped weights.")


if __name__ == "__main__":
    main()
