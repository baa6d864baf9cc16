"""Reads a folder that `tilecode selfplay` wrote: as games, as training batches, or into records.

It needs the `parquet` extra. docs/runs.md has examples.
"""

# ruff: noqa: E402
from tilecode._extras import require

require("parquet", "pyarrow")

from tilecode._shards.dataset import Dataset
from tilecode._shards.training import TrainingBatch

__all__ = ["Dataset", "TrainingBatch"]

TrainingBatch.__module__ = __name__  # The name under which it is pickled.
