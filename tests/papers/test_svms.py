import numpy as np
import pytest
from PIL import Image
from scipy.spatial.distance import cdist, pdist
from sklearn.datasets import load_sample_image

from recipes.labels import labelled
from tagahead.facts import Facts
from tagahead.papers import features, svm_fitting
from tagahead.papers.analyzer import SvmAnalyzer
from tagahead.papers.svms import SVMS, Classifiers, scaled
from tagahead.photo.pixels import decode


def test_the_histogram_gives_each_colour_its_share():
    pixels = np.zeros((8, 8, 3), np.uint8)
    pixels[:2] = (255, 0, 0)
    expected = np.zeros((8, 4, 4))
    expected[0, 0, 0], expected[0, 3, 3] = 0.75, 0.25
    assert features.hsv_histogram(pixels).tolist() == expected.ravel().tolist()


def test_colour_moments_are_each_blocks_mean_and_deviation():
    pixels = np.zeros((100, 100, 3), np.uint8)
    pixels[:15] = 255
    means, deviations = features.colour_moments(pixels).reshape(2, 10, 10, 3)[:, :3, 0, 0]
    assert means == pytest.approx([1, 0.5, 0], abs=0.01)
    assert deviations == pytest.approx([0, 0.5, 0], abs=0.01)


def test_straight_edges_are_coherent_and_noise_is_not():
    columns = np.zeros((128, 128, 3), np.uint8)
    columns[:, np.arange(128) % 32 < 16] = 255
    assert features.edge_direction_coherence(columns)[[0, 36]].sum() == pytest.approx(1)
    assert features.edge_direction_coherence(columns.swapaxes(0, 1).copy())[[18, 54]].sum() > 0.99
    noise = np.random.default_rng(0).integers(256, size=(128, 128, 1), dtype=np.uint8).repeat(3, 2)
    assert features.edge_direction_coherence(noise)[72:144].sum() > 0.9


def test_the_reduced_set_decides_as_the_svm_does():
    svm, random = SVMS[2], np.random.default_rng(0)
    measured = random.normal(size=(400, 4)) @ random.normal(size=(4, 64))
    first = np.abs(measured[:, 0]) > np.median(np.abs(measured[:, 0]))
    weights = svm_fitting.fit(svm, measured[:200], first[:200])
    points = scaled(measured, weights["low"], weights["span"])
    exact = svm_fitting.machine(svm).fit(points[:200], first[:200]).predict(points[200:])
    assert np.mean((svm.margins(weights, measured[200:]) > 0) == exact) > 0.9


@pytest.mark.parametrize("size", [(1, 1), (3, 2000), (640, 427)])
def test_the_analyzer_gives_one_label_of_each_pair(settings, size):
    photo = Image.fromarray(load_sample_image("china.jpg")).resize(size)
    tags = SvmAnalyzer(settings, None).analyze(photo, Facts()).auto_tags
    assert [len(tags.keys() & svm.labels) for svm in SVMS] == [1, 1, 1]
    assert all(0.5 <= confidence <= 1 for confidence in tags.values())


def test_a_bright_photo_is_day_and_a_dark_one_night():
    photo = load_sample_image("china.jpg")
    assert "day" in Classifiers().auto_tags(photo)
    assert "night" in Classifiers().auto_tags(photo // 6)


@pytest.mark.parametrize(("svm", "least"), list(zip(SVMS, (0.82, 0.69, 0.85), strict=True)))
def test_shipped_weights_classify_unseen_photos_and_hold_no_training_photo(shared, svm, least):
    def read(split):
        paths, labels = zip(*labelled(shared / "data", svm.name, split), strict=True)
        measured = [svm.feature(features.standard(np.asarray(decode(path)))) for path in paths]
        return np.array(measured), np.array(labels) == svm.labels[0]

    weights = Classifiers().weights[svm]
    measured, first = read("test")
    right = (svm.margins(weights, measured) > 0) == first
    assert right.mean() >= least
    assert (right[first].mean() + right[~first].mean()) / 2 > 0.55
    points = scaled(read("train")[0], weights["low"], weights["span"])
    assert cdist(weights["centres"], points).min() > pdist(points).min()
