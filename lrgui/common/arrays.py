"""Names for the array types that signatures use."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Rows = NDArray[np.intp]
Labels = NDArray[np.int8]  # each row's class, counted from 0
LineNumbers = NDArray[np.intc]  # in a file, from 1
