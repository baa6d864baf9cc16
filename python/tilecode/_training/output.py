"""A run's two files: the best weights so far, and what it needs to go on after a stop."""

from __future__ import annotations

from contextlib import ExitStack
from pathlib import Path

from tilecode._core import TilecodeError
from tilecode._machine.weights import Weights
from tilecode._runs.store import Store
from tilecode._training.checkpoint import SUFFIX, Checkpoint


class Output(ExitStack):
    """A context that takes up a stopped run with the same settings, or else begins a new one.

    A file that is there already stays as it is until `write` is called.
    """

    def __init__(
        self, path: Path, start: Weights, settings: dict[str, object], may_replace: bool
    ) -> None:
        super().__init__()
        if path.exists() and not path.is_file():
            raise TilecodeError(f"cannot write {path}: it is not a file")
        self.checkpoint = Checkpoint(start, settings | {"--weights": start.digest[:12]})
        self.written: Weights | None = None
        """What this run has put in the file."""
        self._weights_file = Store(path, "file", "train")
        self._checkpoint_file = Store(f"{path}{SUFFIX}", "file", "train")
        self._may_replace = may_replace

    def __enter__(self) -> Output:
        path, start = self._weights_file.path, self.checkpoint.latest
        with ExitStack() as stack:
            stack.enter_context(self._weights_file)
            stack.enter_context(self._checkpoint_file)
            if self._checkpoint_file.path.exists():
                self._resume()
            if not path.exists():
                self.write(start)
            elif not self.written and not self._may_replace:
                raise TilecodeError(f"{path} already exists; choose another name, or use --force")
            self.push(stack.pop_all())
        return self

    @property
    def is_due(self) -> bool:
        return self._checkpoint_file.is_due

    def save(self) -> None:
        """Write the checkpoint."""
        self._checkpoint_file.write(self.checkpoint.to_bytes())

    def write(self, weights: Weights) -> None:
        weights = Weights(weights.networks)  # In the current version, whatever they came in.
        # The checkpoint goes first, so that it knows the file whenever a kill comes.
        self.checkpoint.written = [each.digest for each in (self.written, weights) if each]
        self.save()
        self._weights_file.write(weights.to_bytes())
        self.written = weights

    def finish(self) -> None:
        self._checkpoint_file.path.unlink(missing_ok=True)

    def _resume(self) -> None:
        ours = self.checkpoint
        try:
            stopped = Checkpoint.load(self._checkpoint_file.path)
            if ours.latest.digest in stopped.written:  # It starts from the file that it writes.
                stopped.settings["--weights"] = ours.settings["--weights"]
            self._checkpoint_file.require_same(stopped.settings, ours.settings)
        except TilecodeError as error:
            if self._may_replace:
                return
            raise TilecodeError(f"{error}; --force begins a new run") from None
        self.checkpoint = stopped
        try:
            found = Weights.load(self._weights_file.path)
        except TilecodeError:
            found = None
        if found and found.digest in stopped.written:
            self.written = found
        if not self.written or self.written == ours.latest:
            stopped.top_score = 0.5  # The weights that scored it are gone, or are the opponent now.
