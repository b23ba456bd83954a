"""Fits an SVM and stores it without its support vectors, each of which is a training photo."""

import numpy as np
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict
from sklearn.svm import SVC

from tagahead.arrays import Array, Arrays
from tagahead.papers.svms import Svm, scaled

PROBES = 12_000
FEATURES_PER_CENTRE = 8
_RIDGE = 1e-4


def machine(svm: Svm) -> SVC:
    if svm.gamma is None:
        return SVC(kernel="linear", C=svm.cost)
    return SVC(kernel="rbf", C=svm.cost, gamma=svm.gamma)


def fit(svm: Svm, measured: Array, first: Array) -> Arrays:
    """Weights for ``Svm.margins``.

    ``measured`` has shape (photos, length), and ``first`` is true where the first label holds.
    """
    low, span = measured.min(axis=0), np.maximum(np.ptp(measured, axis=0), 1e-6)
    points = scaled(measured, low, span).astype(np.float64)
    fitted = machine(svm).fit(points, first)
    if svm.gamma is None:
        centres, solution = fitted.coef_, np.append(1, fitted.intercept_)
    else:
        centres, solution = _reduced_set(svm, svm.gamma, points, fitted)
    held_out = cross_val_predict(machine(svm), points, first, method="decision_function")
    platt = LogisticRegression(fit_intercept=False).fit(held_out[:, None], first)
    weights = {
        "low": low,
        "span": span,
        "centres": centres,
        "coefficients": solution[:-1],
        "bias": solution[-1],
        "slope": platt.coef_[0, 0],
    }
    return {name: np.asarray(value, np.float32) for name, value in weights.items()}


def _reduced_set(svm: Svm, gamma: float, points: Array, fitted: SVC) -> tuple[Array, Array]:
    """A few synthetic centres, and their coefficients and bias, that give the SVM's margins.

    They are fitted at random mixtures of the training photos, which stand for unseen ones.
    """
    random = np.random.default_rng(0)
    one, other, third = points[random.integers(len(points), size=(3, PROBES))]
    share = random.uniform(0.2, 0.5, (2, PROBES, 1))
    mixtures = one + share[0] * (other - one) + share[1] * (third - points.mean(axis=0))
    probes = np.clip(mixtures, -1, 1)
    wanted = svm.kernel(probes, fitted.support_vectors_) @ fitted.dual_coef_[0] + fitted.intercept_
    count = points.shape[1] // FEATURES_PER_CENTRE

    def solve(centres: Array) -> tuple[Array, Array]:
        design = np.column_stack([svm.kernel(probes, centres), np.ones(PROBES)])
        gram = design.T @ design + _RIDGE * np.eye(count + 1)
        return design, np.linalg.solve(gram, design.T @ wanted)

    def loss(flat: Array) -> tuple[float, Array]:
        centres = flat.reshape(count, -1)
        design, solution = solve(centres)
        error = design @ solution - wanted
        pull = error[:, None] * design[:, :-1] * solution[:-1]
        gradient = 4 * gamma * (pull.T @ probes - pull.sum(axis=0)[:, None] * centres)
        return error @ error + _RIDGE * solution @ solution, gradient.ravel()

    start = probes[:count].ravel()
    found = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 150})
    centres = found.x.reshape(count, -1)
    return centres, solve(centres)[1]
