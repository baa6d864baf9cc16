"""Settings for the whole suite. Tests can import the modules in this folder."""

import os

from hypothesis import HealthCheck, settings

# The default profile tries the same examples on every run. HYPOTHESIS_PROFILE=long tries many more,
# and new ones each time.
settings.register_profile(
    "quick",
    max_examples=100,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.register_profile(
    "long", settings.get_profile("quick"), max_examples=1000, derandomize=False, print_blob=True
)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))
