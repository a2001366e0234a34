"""What lies outside the scratch machines. It needs no package, so any Python can install the harnesses."""

import os
from pathlib import Path

REPO = Path(__file__).parents[2]
OUTER_ENV = dict(os.environ)
"""The environment that pytest started in, for finding harnesses and reaching a package index."""
