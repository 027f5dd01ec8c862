"""Each solver as an exported script spells it: plain NumPy that takes the steps of lrgui.model.solvers."""

from typing import NamedTuple

from lrgui.model.solvers.descent import BETA, BETA_SQUARES, EPSILON
from lrgui.model.solvers.lbfgs import PAIRS


class SolverText(NamedTuple):
    step: str  # the body of the loop over k
    memory: str = ""  # what comes before the loop
    helpers: tuple[str, ...] = ()


_LINE_SEARCH = '''
def line_search(w, d, slope):
    """The share of the step d that lowers the loss enough."""
    before, t, too_long = loss(w), 1.0, 1.0
    for _ in range(70):
        after = loss(w - t * d)
        if after <= before - 1e-4 * t * slope + 1e-15 * before:
            while too_long > 2 * t > 0:  # t was cut by more than half, perhaps too much
                middle = np.sqrt(t) * np.sqrt(too_long)
                t, too_long = (middle, too_long) if loss(w - middle * d) < loss(w - t * d) else (t, middle)
            return t
        too_long = t
        t *= min(0.5, 4 * (1 + before) / after) if after > 0 else 0.5
    return 0.0
'''

_SHRINK = '''
def shrink(w):
    """Halve the weights for as long as that helps. The boundary stays where it is."""
    while loss(w) > 0.7 or loss(w / 2) < loss(w) * (1 - 1e-6):
        w = w / 2
    return w
'''

_TWO_LOOPS = '''
def two_loops(g, pairs):
    """An estimate of the d in Hd = g, from earlier steps s and the change c that each made to g."""
    if not pairs:
        return g / max(1, np.linalg.norm(g))
    d, shares = g, []
    for s, c in reversed(pairs):
        shares.insert(0, s @ d / (s @ c))
        d = d - shares[0] * c
    s, c = pairs[-1]
    d = d * (s @ c) / (c @ c)
    for (s, c), share in zip(pairs, shares):
        d = d + (share - c @ d / (s @ c)) * s
    return d
'''

TOWARD_ZERO = """
reach = rate * L1 * PENALIZED / len(y)  # L1 moves each weight this far toward 0, and stops there
w = w - np.clip(w, -reach, reach)
"""

NEWTON_DIRECTION = '''
def direction(w):
    """The d in Hd = g, damped if H is too near singular, and how fast the loss falls along it."""
    g, H = gradient(w), hessian(w)
    if np.linalg.norm(g) < 1e-14:  # nothing but rounding is left
        return 0 * w, 0.0
    if np.linalg.matrix_rank(X / np.abs(X).max(axis=0).clip(1e-300)) < len(w):  # terms repeat each other
        d = np.linalg.lstsq(H, g, rcond=1e-14)[0]
        return d, g @ d
    for damping in (0, 1e-14, 1e-10, 1e-6):
        try:
            d = np.linalg.solve(H + damping * np.trace(H) * np.eye(len(H)), g)
        except np.linalg.LinAlgError:
            continue
        if np.abs(d).max() < 1e150 and g @ d > 0:
            return d, g @ d
    return None, None
'''

LASSO_DIRECTION = '''
def direction(w):
    """Newton's step with an L1 penalty, by feature-sign search (Lee, Battle, Raina and Ng, 2006)."""
    g, H, l1 = gradient(w), hessian(w), L1 * PENALIZED / len(y)
    H += np.diag(1e-13 * np.diag(H) + 1e-30)
    goal, signs, free = w.copy(), np.sign(w), (w != 0) | (l1 == 0)
    for _ in range(20 * len(w)):
        move = np.zeros(len(w))
        move[free] = -np.linalg.solve(H[np.ix_(free, free)], (g + H @ (goal - w) + l1 * signs)[free])
        crossing = np.flatnonzero(free & (l1 > 0) & ((goal + move) * signs < 0))
        if len(crossing):  # the first weight to reach 0 stops there
            shares = -goal[crossing] / move[crossing]
            goal += shares.min() * move
            goal[crossing[shares.argmin()]], free[crossing[shares.argmin()]] = 0, False
            continue
        goal += move
        slopes = g + H @ (goal - w)
        excess = np.where(free, 0, np.abs(slopes) - l1 * (1 + 1e-10))
        if excess.max() <= 0:
            break
        steepest = excess.argmax()  # a zero whose slope beats the penalty is set free
        free[steepest], signs[steepest] = True, -np.sign(slopes[steepest])
    return w - goal, max(g @ (w - goal) + l1 @ (np.abs(w) - np.abs(goal)), 0)
'''

SOLVER_TEXTS = {
    "gd": SolverText("w = w - rate * gradient(w)"),
    "sgd": SolverText(
        """
if len(waiting) == 0:  # each epoch goes through all points in a new order
    waiting, epoch = np.random.default_rng([SEED, epoch]).permutation(len(y)), epoch + 1
batch, waiting = waiting[:batch_size], waiting[batch_size:]
w = w - rate * gradient(w, batch)
""",
        "waiting, epoch = [], 0",
    ),
    "momentum": SolverText(f"v = {BETA} * v + gradient(w)\nw = w - rate * v", "v = 0"),
    "adam": SolverText(
        f"""
g = gradient(w)
m = {BETA} * m + (1 - {BETA}) * g
v = {BETA_SQUARES} * v + (1 - {BETA_SQUARES}) * g**2
m_hat, v_hat = m / (1 - {BETA} ** (k + 1)), v / (1 - {BETA_SQUARES} ** (k + 1))
w = w - rate * m_hat / (np.sqrt(v_hat) + {EPSILON})
""",
        "m = v = 0",
    ),
    "lbfgs": SolverText(
        f"""
g = gradient(w)
if np.linalg.norm(g) < 1e-14:  # nothing but rounding is left
    break
d = two_loops(g, pairs)
s = -line_search(w, d, abs(g @ d)) * d
w = w + s
c = gradient(w) - g
curves_up = s @ c > 1e-10 * np.linalg.norm(s) * np.linalg.norm(c)
pairs = [*pairs, (s, c)][-{PAIRS}:] if curves_up else []
""",
        "pairs = []",
        (_TWO_LOOPS, _LINE_SEARCH),
    ),
    "newton": SolverText(
        """
d, slope = direction(w)
t = 0 if d is None else line_search(w, d, slope)
stepped = w - t * d if t else w
# Where the probabilities are saturated, H is near 0 and says nothing. Smaller weights revive it.
is_poor = t < 1 / 16 or loss(stepped) > 2 * np.log(2)
w = min(stepped, shrink(w), key=loss) if is_poor else stepped
""",
        helpers=(_LINE_SEARCH, _SHRINK),
    ),
    "newton-plain": SolverText("d, _ = direction(w)\nw = w - d"),
    "newton-normalized": SolverText("d, _ = direction(w)\nif d.any():\n    w = w - d / abs(d.min())"),
}
