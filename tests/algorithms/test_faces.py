from itertools import zip_longest
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from sklearn.metrics import precision_recall_curve

from nodelens import InputError
from nodelens import algorithms as alg
from nodelens.algorithms.faces.finding import find_faces
from nodelens.algorithms.faces.learner import FaceLearner
from nodelens.algorithms.faces.recogniser import Recogniser, precision_and_recall
from nodelens.algorithms.streams.run import run_stream
from nodelens.algorithms.streams.sources import first_labels_per_class


def photo(data, person, shot):
    return cv2.imread(str(data / "faces" / f"s{person}" / f"{shot}.pgm"), 0)


def found_in(picture):
    return find_faces(cv2.imencode(".png", picture)[1].tobytes())


def test_the_online_learner_beats_the_nearest_label_on_faces(data):
    people = np.repeat(np.arange(40), 10)
    pixels = np.array(
        [
            photo(data, 1 + at // 10, 1 + at % 10).reshape(28, 4, 23, 4).mean(axis=(1, 3)).ravel()
            for at in range(400)
        ]
    )
    for seed in range(3):
        order = np.random.default_rng(seed).permutation(400)
        run = run_stream(alg.OnlineHarmonic(), pixels[order], first_labels_per_class(people[order], 1))
        assert (run.answers == people[order]).mean() > (run.nearest == people[order]).mean() > 0.6


def test_the_page_beats_the_nearest_label_while_it_refuses_most_strangers(data):
    people, scores = np.repeat(np.arange(40), 10), []
    points = np.array([found_in(photo(data, 1 + at // 10, 1 + at % 10))[0].features for at in range(400)])
    for seed in range(4):
        random = np.random.default_rng(seed)
        order, strangers = random.permutation(400), random.permutation(40)[:10]
        is_stranger = np.isin(truth := people[order], strangers)
        given = np.where(is_stranger, -1, first_labels_per_class(truth, 1))
        run, others = run_stream(FaceLearner(), points[order], given), (given < 0) & ~is_stranger
        gain = (run.answers == truth)[others].mean() - (run.nearest == truth)[others].mean()
        scores.append([gain, (run.answers < 0)[is_stranger].mean()])
    assert (np.mean(scores, axis=0) > [0.05, 0.5]).all()


def test_a_name_survives_dim_light_and_a_stranger_stays_unknown(data):
    recogniser, (left, right) = (
        Recogniser(5),
        sorted(found_in(np.hstack([photo(data, 2, 1), photo(data, 6, 1)])), key=lambda face: face.box),
    )
    assert left.box[0] < 0.1 < 0.4 < right.box[0]
    assert recogniser.see(left, " Ada ") == recogniser.see(left, "ada") == "Ada"
    for light in np.linspace(1, 0.3, 12):
        assert recogniser.see(found_in((light * photo(data, 2, 1)).astype(np.uint8))[0]) == "Ada"
    assert recogniser.see(right) is None
    held = recogniser.centres()
    assert len(held) <= 7
    assert sum(centre.faces for centre in held) == 15


def test_a_blank_picture_has_no_face_and_other_bytes_are_refused():
    assert found_in(np.zeros((900, 2), np.uint8)) == []
    for content in (b"", b"no picture", b"P5 90000 90000 255 "):
        with pytest.raises(InputError, match="no picture"):
            find_faces(content)


def test_precision_and_recall_match_scikit_learn():
    random = np.random.default_rng(0)
    right, sureness = random.random(50) < 0.6, random.integers(9, size=50).astype(float)
    precision, recall, _ = precision_recall_curve(right, sureness)
    curve = precision_and_recall(right, sureness, right.sum())
    assert curve["precision"].tolist() == pytest.approx(precision[-2::-1])
    assert curve["recall"].tolist() == pytest.approx(recall[-2::-1])


def test_a_corrected_name_gives_what_the_right_one_would_have():
    points = np.random.default_rng(0).normal(size=(30, 4)) / 10

    def taught(names):
        recogniser = Recogniser()
        for point, name in zip_longest(points, names):
            recogniser.see(SimpleNamespace(features=point, thumbnail=b""), name)
        return recogniser

    typed, right = taught(["Anm", "bo", "Ann", "Cy"]), taught(["Ann", "Bo", "Ann", "Cy"])
    assert (typed.rename("bo", "Bo"), typed.rename("Anm", " ann")) == ("Bo", "Ann")
    assert typed.centres() == right.centres()
    with pytest.raises(InputError, match="No face has the name 'Anm'"):
        typed.rename("Anm", "Ann")
