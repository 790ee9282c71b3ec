import pickle

import h5py
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

import rflab


def test_it_is_a_scikit_learn_estimator():
    check_estimator(rflab.ICA(random_state=0))


def test_it_finds_each_source_and_mixes_them_back(mixture):
    truth, x = mixture
    ica = rflab.ICA(random_state=0)
    found = ica.fit_transform(x)
    assert found.shape == truth.shape
    assert abs(np.corrcoef(truth.T, found.T)[:3, 3:]).max(axis=1).min() > 0.99
    assert_allclose(ica.transform(x), found, atol=1e-4)
    assert_allclose(ica.inverse_transform(ica.transform(x)), x, atol=1e-9)
    assert_array_equal(pickle.loads(pickle.dumps(ica)).transform(x), ica.transform(x))
    assert ica.gaussian_sources_ == []


def test_it_gives_the_programs_answer(mixture, program):
    _, x = mixture
    np.save("x.npy", x)
    program("ica", "x.npy", "--seed", 3, "-o", "found.h5")
    ica = rflab.ICA(random_state=3).fit(x)
    with h5py.File("found.h5") as file:
        assert_allclose(ica.components_, file["unmixing"], atol=2e-3)
        assert_allclose(ica.mixing_, file["mixing"], atol=2e-3)
        assert_allclose(ica.mean_, file["mean"])


@pytest.mark.parametrize(
    "arrange",
    [np.asfortranarray, lambda x: np.repeat(x, 2, axis=1)[:, ::2], lambda x: x.astype(">f8")],
)
def test_the_layout_and_the_threads_change_nothing(mixture, arrange):
    _, x = mixture
    usual = rflab.ICA(random_state=0).fit(x).components_
    assert_allclose(rflab.ICA(random_state=0).fit(arrange(x)).components_, usual, atol=1e-3)
    assert_array_equal(rflab.ICA(random_state=0, threads=1).fit(x).components_, usual)


def test_it_serves_in_a_pipeline_of_data_frames(mixture):
    truth, x = mixture
    frame = pd.DataFrame(x, columns=list("abcde"))
    pipeline = make_pipeline(rflab.ICA(3), LogisticRegression()).set_output(transform="pandas")
    assert pipeline.fit(frame, truth[:, 0] > 0).score(frame, truth[:, 0] > 0) > 0.98
    assert list(pipeline[0].transform(frame)) == ["ica0", "ica1", "ica2"]


def test_it_refuses_more_sources_than_there_are_and_admits_when_it_gives_up(mixture):
    _, x = mixture
    with pytest.raises(ValueError, match="rank"):
        rflab.ICA(4).fit(x)
    with pytest.raises(RuntimeError, match="converge"):
        rflab.ICA(max_iter=1, tol=1e-6, random_state=0).fit(x)


def test_a_masked_or_nan_sample_is_missing(mixture):
    _, x = mixture
    expected = rflab.ICA(3, random_state=0).fit_transform(np.delete(x, [5, 9], axis=0))
    masked = np.ma.array(x.copy())
    masked[5, 1] = 1e9
    masked[5, 1] = np.ma.masked
    masked[9, 0] = np.nan
    ica = rflab.ICA(3, random_state=0)
    for sources in ica.fit_transform(masked), ica.transform(masked):
        assert np.isnan(sources[[5, 9]]).all()
        assert_allclose(np.delete(sources, [5, 9], axis=0), expected, atol=1e-4)
    masked[9, 0] = np.inf
    with pytest.raises(ValueError, match="infinity"):
        ica.fit(masked)


def test_the_rank_comes_from_the_values_and_is_explained(mixture):
    _, x = mixture
    counts = np.column_stack([np.round(100 * x), np.full(len(x), 7)])
    for dtype in np.int16, np.float32, np.float64:
        with pytest.warns(UserWarning, match="feature 5 is flat.*rank 3"):
            ica = rflab.ICA(random_state=0).fit(counts.astype(dtype))
        assert ica.components_.shape == (3, 6)
        assert ica.flat_features_ == [5]
