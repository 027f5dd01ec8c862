"""A made-up table with a category."""

import numpy as np
import pandas as pd

_random = np.random.default_rng(3)
_hours, _school = _random.uniform(0, 10, 120).round(1), _random.choice(["west", "east", "north"], 120)
_passed = _random.logistic(size=120) < 0.6 * (_hours - 5) + (_school == "north")

PUPILS = pd.DataFrame({"hours": _hours, "school": _school, "y": _passed.astype(int)})
