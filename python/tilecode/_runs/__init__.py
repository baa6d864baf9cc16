"""What every long run is built on: one runner for its jobs, and one store for its results."""
