"""JAX's arrays are taken wherever NumPy's are. tests/pytorch does the same for PyTorch's."""

import os
import subprocess
import sys
from pathlib import Path

# In a process of its own, because JAX's threads make it unsafe for later tests to fork.
PROGRAM = """
import jax.numpy as jnp
import other_arrays

for check in other_arrays.CHECKS:
    check(lambda array: jnp.asarray(array, jnp.bfloat16 if array.dtype.kind == "f" else None))
"""


def test_they_give_what_numpys_give():
    tests = str(Path(__file__).parents[1])
    environment = os.environ | {"JAX_PLATFORMS": "cpu", "PYTHONPATH": tests}
    subprocess.run([sys.executable, "-c", PROGRAM], env=environment, check=True)
