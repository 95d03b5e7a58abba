import shutil

import cv2
import numpy as np
import pytest

from nodelens import algorithms as alg
from nodelens.algorithms.faces import finding
from nodelens.algorithms.streams.run import run_stream
from nodelens.algorithms.streams.sources import first_labels_per_class, point_stream


@pytest.mark.slow
def test_a_stream_plays_and_takes_a_label_on_its_way(start):
    page, (points, classes) = start(), point_stream("drifting", 3000)
    page.go("Stream")
    shown = first_labels_per_class(classes, 1)
    run = run_stream(alg.OnlineHarmonic(150), points, shown, [3000])
    assert page.figure("Online") == round(
        100 * (run.answers == classes)[(shown < 0) & (classes >= 0)].mean(), 1
    )
    assert f"R = {run.radii[-1]:.3g}" in page.seek(-1)
    assert set(page.view("scene.shot.discs")) == set(run.moments[0].centres[~run.moments[0].labelled])
    assert page.inked("strokes") > 5000
    page.seek(80)
    page.click_node(page.view("scene.names[scene.bySize.at(-1)]"))
    page.shows("Take back 1 label")
    page.shows("3 labels", ".narration")
    assert page.find(".player input").get_attribute("value") == "80"
    assert "2 labels" in page.seek(79)
    page.tab("Errors and bounds")
    page.tab("Play")
    page.shows("Take back 1 label")
    page.press("Take back 1 label")
    page.type("Centres, k", 20)
    assert page.figure("Memory") <= 22

    page.tab("Errors and bounds")
    assert page.results_table()["Online: the data so far, against all"][1:] == ["99.2", "vacuous"]
    page.type("Regulariser, γ_g", 100)
    assert page.results_table()["Online: the data so far, against all"][2] == "holds"
    page.press("k")
    measured = page.trace("error-quantisation")
    assert measured["x"] == [5, 10, 20, 40, 80, 160]
    assert measured["y"][0] > measured["y"][-1]


@pytest.mark.slow
def test_an_uploaded_table_streams_and_scales(start, tmp_path):
    page = start()
    alg.point_set("moons", 400).to_csv(tmp_path / "rows.csv", index=False)
    page.go("Stream")
    page.press("Open a table")
    page.upload(tmp_path / "rows.csv")
    page.shows("of 400 points")
    assert page.figure("Online") > page.figure("Nearest label")
    script = (
        "return fetch(document.querySelector('a[href*=\"stream.csv\"]').href).then((file) => file.text())"
    )
    assert page.driver.execute_script(script).count("\n") == 401
    page.go("Scale")
    page.shows("400 points, by their predicted class")


@pytest.mark.slow
def test_the_curve_and_the_scale_experiments(start):
    page = start()
    page.go("Curve")
    assert page.figure("Knows the curve") < page.figure("Estimates it") < 15 < page.figure("Has only labels")
    page.pick('input[aria-label="Show"]', "the answers of one who has only labels")
    assert len(page.trace("curve", 2)["x"]) > 2500
    page.type("Unlabelled points", 400)
    page.shows("the estimate jumps")

    page.go("Scale")
    assert page.trace("density")["type"] == "heatmap"
    assert sum(page.trace("coordinate-2")["y"]) == pytest.approx(1)
    page.type("Generated points", 3000)
    page.tab("Beside eigenvectors")
    assert page.trace("limit")["y"][-1] > 0.97
    page.tab("Race")
    assert list(page.results_table()) == ["Exact", "Eigenvectors", "Eigenfunctions", "Landmarks"]
    page.tab("Eigenfunctions")
    page.pick('input[aria-label="Points"]', "Two circles")
    page.shows("Landmarks follow the shape")


def drifting_frames(data, count):
    """One person turns and dims. A stranger joins for the second half."""
    known, stranger = (cv2.imread(str(data / "faces" / name / "1.pgm"), 0) for name in ("s2", "s6"))
    for at in range(count):
        wave, frame = np.sin(2 * np.pi * at / count), np.full((240, 320), 60, np.uint8)
        turned = cv2.warpAffine(
            known, cv2.getRotationMatrix2D((46, 56), 9 * wave, 1), (92, 112), borderMode=1
        )
        frame[60:172, 30:122] = turned * (0.75 + 0.25 * wave)
        if 2 * at >= count:
            frame[60:172, 190:282] = stranger
        yield frame


@pytest.mark.slow
def test_a_name_follows_a_face_on_the_camera(camera_file, start, data, tmp_path):
    frames = (
        b"FRAME\n" + frame.tobytes() + b"\x80" * (frame.size // 2) for frame in drifting_frames(data, 40)
    )
    camera_file.write_bytes(b"YUV4MPEG2 W320 H240 F12:1 Ip A1:1 C420jpeg\n" + b"".join(frames))
    page = start(data_dir=tmp_path)
    page.driver.execute_script("""const {mediaDevices: devices} = navigator;
        const ask = devices.getUserMedia.bind(devices);
        window.feeds = [];
        devices.getUserMedia = async (wish) => feeds[feeds.push(await ask(wish)) - 1];""")

    def cameras():
        return page.driver.execute_script("return feeds.map((feed) => feed.active)")

    def names():
        return page.driver.execute_script(
            "return [...document.querySelectorAll('.boxes button')]"
            ".sort((a, b) => a.offsetLeft - "
            "b.offsetLeft).map((box) => box.textContent)"
        )

    page.go("Faces")
    page.shows("not a login system")
    assert cameras() == []
    page.find(".sources button").click()
    page.until(lambda: names() == ["unknown"])
    page.driver.execute_script("document.getElementById('studio').studio.pointed = [0, 0.5]")
    page.find(".naming input").send_keys("<b>Ada</b>\n")
    for seen in (["<b>Ada</b>", "unknown"], ["<b>Ada</b>"], ["<b>Ada</b>", "unknown"]):
        page.until(lambda seen=seen: names() == seen)
    page.until(lambda: [one.text for one in page.all(".gallery h3")] == ["<b>Ada</b>", "unknown"])
    page.until(lambda: page.find(".gallery h3 button").click() or True)  # the gallery is redrawn often
    page.driver.switch_to.active_element.send_keys("Ada L.\n")
    page.until(lambda: [one.text for one in page.all(".gallery h3")] == ["Ada L.", "unknown"])
    page.go("Data")
    page.until(lambda: cameras() == [False])
    page.go("Faces")
    assert page.all(".gallery .named")
    page.press("Forget everything")
    page.shows("Nothing is in memory")
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]

    writer = cv2.VideoWriter(
        str(video := tmp_path / "clip.webm"), cv2.VideoWriter.fourcc(*"VP80"), 8, (320, 240)
    )
    for frame in drifting_frames(data, 8):
        writer.write(cv2.cvtColor(frame, cv2.COLOR_GRAY2BGR))
    writer.release()
    page.find("#face-video").send_keys(str(video))
    page.shows("from 8 pictures")
    page.press("Forget everything")

    for person in ("s2", "s4", "s6", "s9"):
        shutil.copytree(data / "faces" / person, tmp_path / "people" / person)
    page.find("#face-folder").send_keys(str(tmp_path / "people"))
    page.shows("from 40 pictures")
    assert page.figure("Precision") > 90
    assert page.figure("Unknown") > 70
    recall = page.figure("Recall")
    assert max(page.trace("faces")["x"]) >= recall - 0.1 > 50
    page.find("#face-folder").send_keys(str(tmp_path / "people"))
    page.shows("from 80 pictures")
    assert (page.figure("Recall"), "were not scored again" in page.text()) == (recall, True)


def test_a_name_can_be_typed_for_a_face(start):
    page = start()
    page.go("Faces")
    page.find(".naming input").send_keys("Ada")
    assert page.find(".naming input").get_attribute("value") == "Ada"


def test_without_the_extra_the_page_says_how_to_get_it(start, monkeypatch):
    monkeypatch.setattr(finding, "find_spec", lambda _: None)
    page = start()
    page.go("Faces")
    assert "pip install '.[faces]'" in page.text()
    assert not page.all("#studio")
