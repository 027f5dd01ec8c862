"""What lrgui refuses, so that time and memory stay bounded and float64 never overflows."""

from lrgui.common.messages import InputError

MAX_ROWS = 10_000_000
MAX_FILE_BYTES = 1_000_000_000
MAX_COLUMNS = 2_000
MAX_WEIGHTS = 1_000
MAX_CLASSES = 10
MAX_LEVELS = 100  # of a column that the user names as a category
MAX_COUNT = 1e12  # of one row
MAX_DEGREE = 8
MAX_FORMULA_LENGTH = 100_000  # characters; enough to name a column for each weight
MAX_FORMULA_DEPTH = 50  # of brackets and operators inside each other
MAX_ITERATIONS = 1_000_000
MAX_ROWS_TIMES_WEIGHTS = 100_000_000  # 800 MB for each copy of the table
MAX_ITERATIONS_TIMES_WEIGHTS = 25_000_000  # 200 MB of recorded weights

# Together these keep every product of a weight and a value finite.
MAX_VALUE = 1e100
MIN_SPREAD = 1e-100
MAX_WEIGHT = 1e150
MAX_LEARNING_RATE = 1e12
MAX_PENALTY = 1e12


def check_table_size(rows: int, features: int) -> None:
    if rows > MAX_ROWS:
        raise InputError("There are {rows:,} rows; the limit is {limit:,}.", rows=rows, limit=MAX_ROWS)
    check_model_size(rows, features + 1, features + 1, 0)


def check_model_size(rows: int, width: int, weights: int, iterations: int) -> None:
    """`width` is the number of weights for one class."""
    if weights > MAX_WEIGHTS:
        raise InputError(
            "This model needs {weights:,} weights; the limit is {limit:,}.",
            weights=weights,
            limit=MAX_WEIGHTS,
        )
    if rows * width > MAX_ROWS_TIMES_WEIGHTS:
        raise InputError(
            "{rows:,} rows times {weights:,} weights is past the limit of {limit:,}.",
            rows=rows,
            weights=width,
            limit=MAX_ROWS_TIMES_WEIGHTS,
        )
    if iterations * weights > MAX_ITERATIONS_TIMES_WEIGHTS:
        raise InputError(
            "{iterations:,} iterations times {weights:,} weights is past the limit of {limit:,}.",
            iterations=iterations,
            weights=weights,
            limit=MAX_ITERATIONS_TIMES_WEIGHTS,
        )
