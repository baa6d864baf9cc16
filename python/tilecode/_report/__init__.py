"""The balance report: `census` counts, `summary` estimates, and `page` shows."""
