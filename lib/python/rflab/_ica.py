"""`rflab ica` as a scikit-learn transformer."""

import warnings
from numbers import Integral
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import Tags, check_array, check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from . import _core

FLOATS = (np.float64, np.float32)


def fill_masked(values: ArrayLike) -> ArrayLike:
    """Return a masked array with NaN for its masked values, and anything else as it is."""
    if not isinstance(values, np.ma.MaskedArray):
        return values
    floats = values if values.dtype in FLOATS else values.astype(np.float64)
    return np.asarray(np.ma.filled(floats, np.nan))


class ICA(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Independent component analysis by maximum likelihood, in the place of FastICA.

    Each source gets the density that suits it: super-Gaussian, sub-Gaussian or skewed. The sources
    have unit variance, and the one that explains most of the data comes first. A sample with
    a NaN or a masked value is left out of the fit, and its sources are NaN.

    Parameters:
        n_components: How many sources to find; by default, the data's numerical rank.
        max_iter: Raises RuntimeError after so many iterations.
        tol: Stops at this relative gradient.
        random_state: An integer gives the answer of `rflab ica --seed`.
        threads: The most that a fit uses; by default, every core. It never changes the result.

    Attributes:
        components_: n_components x n_features: sources = (X - mean_) @ components_.T.
        mixing_: n_features x n_components: X = mean_ + sources @ mixing_.T, but for what was dropped.
        mean_: Of each feature.
        flat_features_: Those that are constant, and so have no weight.
        n_iter_: The solver's iterations.
        gaussian_sources_: Those that cannot be told from Gaussian, if there are two or more. Only
            the space that they span means anything.
    """

    def __init__(
        self,
        n_components: int | None = None,
        *,
        max_iter: int = 10_000,
        tol: float = 1e-4,
        random_state: int | np.random.RandomState | None = None,
        threads: int | None = None,
    ) -> None:
        self.n_components = n_components
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state
        self.threads = threads

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Find the sources of X, which has a sample to a row."""
        self._fit(X)
        return self

    def fit_transform(self, X: ArrayLike, y: object = None) -> NDArray[np.floating[Any]]:
        """Find the sources of X, and return them."""
        samples, sources = self._fit(X)
        return sources.astype(samples.dtype, copy=False)

    def transform(self, X: ArrayLike) -> NDArray[np.floating[Any]]:
        """Return the sources of X."""
        check_is_fitted(self)
        samples = validate_data(
            self, fill_masked(X), dtype=FLOATS, ensure_all_finite="allow-nan", reset=False
        )
        return np.asarray((samples - self.mean_) @ self.components_.T, samples.dtype)

    def inverse_transform(self, X: ArrayLike) -> NDArray[np.floating[Any]]:
        """Mix sources back into samples."""
        check_is_fitted(self)
        sources = check_array(fill_masked(X), dtype=FLOATS, ensure_all_finite="allow-nan")
        return np.asarray(sources @ self.mixing_.T + self.mean_, sources.dtype)

    def _fit(self, X: ArrayLike) -> tuple[NDArray[np.floating[Any]], NDArray[np.float32]]:
        samples = validate_data(
            self, fill_masked(X), dtype=FLOATS, ensure_all_finite=False, ensure_min_samples=2
        )
        seed: Any = self.random_state
        if not isinstance(seed, Integral):
            seed = check_random_state(seed).randint(2**32)
        found = _core.ica(samples, self.n_components, self.max_iter, self.tol, seed, self.threads)
        self.components_: NDArray[np.float64] = found["unmixing"]
        self.mixing_: NDArray[np.float64] = found["mixing"]
        self.mean_: NDArray[np.float64] = found["mean"]
        self.n_iter_: int = found["iterations"]
        self.gaussian_sources_: list[int] = found["gaussian_sources"]
        self.flat_features_: list[int] = found["flat_channels"]
        if found["shortfall"] and self.n_components is None:
            warnings.warn(found["shortfall"], stacklevel=3)
        return samples, found["sources"]

    @property
    def _n_features_out(self) -> int:
        return len(self.components_)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        tags.input_tags.allow_nan = True
        return tags
