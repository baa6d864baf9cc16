"""Pictures of a Snapshot: `terminal` as text, `svg` for pages and notebooks."""
