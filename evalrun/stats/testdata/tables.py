"""Writes the reference tables beside this file, from SciPy and scikit-learn.

pip install scipy scikit-learn && python tables.py
"""

import json
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import special, stats
from sklearn import calibration, linear_model, metrics

Row = dict[str, object]
Floats = NDArray[np.float64]

COUNTS = [(0, 1), (1, 1), (5, 5), (0, 20), (2, 83), (27, 28), (72, 72), (109, 110)]
COUNTS += [(140, 142), (500, 1000), (3, 100_000), (99_990, 100_000)]


def scores(n: int, decimals: int) -> tuple[Floats, NDArray[np.bool_]]:
    """Probabilities and labels of both kinds. Few decimals make many ties."""
    rng = np.random.default_rng([n, decimals])
    y = np.arange(n) % 3 == 0
    return np.round(special.expit(rng.normal(np.where(y, 1, -1), 2)), decimals), y


def ranks() -> Iterator[Row]:
    for n, decimals in [(2, 3), (7, 1), (40, 0), (60, 1), (120, 4)]:
        p, y = scores(n, decimals)
        x_axis, y_axis, _ = metrics.roc_curve(y, p, drop_intermediate=False)
        q = [0, 0.1, 0.5, 0.9, 0.95, 1]
        yield {
            "pos": p[y].tolist(),
            "neg": p[~y].tolist(),
            "auc": metrics.roc_auc_score(y, p),
            "x": x_axis.tolist(),
            "y": y_axis.tolist(),
            "q": q,
            "quantiles": np.quantile(p, q).tolist(),
        }


def bounds() -> Iterator[Row]:
    for k, n in COUNTS:
        for alpha in [0.05, 0.025, 0.05 / 2**10]:
            above = stats.binomtest(k, n, alternative="greater")
            below = stats.binomtest(k, n, alternative="less")
            yield {
                "k": k,
                "n": n,
                "alpha": alpha,
                "lower": above.proportion_ci(1 - alpha).low,
                "upper": below.proportion_ci(1 - alpha).high,
            }


def mcnemar() -> Iterator[Row]:
    for b, c in [(0, 1), (0, 6), (1, 7), (4, 4), (4, 5), (25, 9), (480, 530), (0, 60)]:
        yield {"b": b, "c": c, "p": stats.binomtest(b, b + c).pvalue}


def kappa() -> Iterator[Row]:
    for cells in [
        (20, 5, 10, 15),
        (9, 0, 0, 4),
        (0, 3, 3, 0),
        (1, 2, 0, 90),
        (4, 4, 0, 0),
    ]:
        first, second = np.repeat([1, 1, 0, 0], cells), np.repeat([1, 0, 1, 0], cells)
        yield {"cells": cells, "kappa": metrics.cohen_kappa_score(first, second)}


def at_most() -> Iterator[Row]:
    for k, n in [(0, 72), (2, 142), (10, 100), (5, 5), (300, 5000)]:
        for seen_k, seen_n in [(0, 0), (0, 28), (2, 83), (7, 7), (60, 1000)]:
            chance = stats.betabinom.cdf(k, n, seen_k + 0.5, seen_n - seen_k + 0.5)
            yield {"k": k, "n": n, "seenK": seen_k, "seenN": seen_n, "chance": chance}


def logistic() -> Iterator[Row]:
    # A gap of 9 separates the labels, which only the penalty keeps finite.
    for n, features, gap in [(4, 1, 1), (30, 2, 2), (20, 2, 9), (90, 4, 1)]:
        y = np.arange(n) % 3 == 0
        noise = np.random.default_rng(n).normal(-gap / 2, 2, (n, features))
        x = np.round(noise + gap * y[:, None], 3)
        fit = linear_model.LogisticRegression(C=1, solver="newton-cholesky", tol=1e-12)
        fit.fit(x, y)
        yield {
            "x": x.tolist(),
            "y": y.tolist(),
            "bias": fit.intercept_[0],
            "weights": fit.coef_[0].tolist(),
        }


def reliability() -> Iterator[Row]:
    for n, decimals, bins in [(6, 2, 10), (80, 1, 10), (80, 2, 4), (50, 4, 1)]:
        p, y = scores(n, decimals)
        rate, mean = calibration.calibration_curve(y, p, n_bins=bins)
        yield {
            "p": p.tolist(),
            "y": y.tolist(),
            "bins": bins,
            "brier": metrics.brier_score_loss(y, p),
            "rate": rate.tolist(),
            "mean": mean.tolist(),
        }


TABLES: list[Callable[[], Iterator[Row]]]
TABLES = [ranks, bounds, mcnemar, kappa, at_most, logistic, reliability]

if __name__ == "__main__":
    for table in TABLES:
        rows = ",\n".join(json.dumps(row) for row in table())
        Path(__file__).with_name(f"{table.__name__}.json").write_text(f"[\n{rows}\n]\n")
