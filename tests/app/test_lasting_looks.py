"""What the user gave a picture stays whole and in its place, and a picture tells nothing that is hidden."""

import json

import networkx as nx
import pandas as pd
import pytest
from defusedxml import ElementTree

import nodelens as nl
from nodelens import algorithms as alg
from nodelens.algorithms.declarations.columns import ColumnRecipe
from nodelens.components.network_view import scene as packets
from nodelens.formats.projects.file import write_project
from nodelens.formats.recipes import steps
from nodelens.workspace.documents.from_files import document_from, document_of
from nodelens.workspace.documents.look import Look
from nodelens.workspace.documents.look_file import write_look
from nodelens.workspace.drawing.painting import painted
from nodelens.workspace.drawing.scene import scene_of
from nodelens.workspace.jobs import wait_for_jobs
from nodelens.workspace.views import column_styles
from nodelens.workspace.views.shown_look import shown_look


def drawn(document):
    return scene_of(document.shown, column_styles.look_in_use(document.shown), (1000, None))


def colours(document):
    return pd.Series(drawn(document).colours, document.shown.graph.ids)


def texts(document):
    root = ElementTree.fromstring(painted(drawn(document), ".svg", 1000))
    return [one.text for one in root.iter("{http://www.w3.org/2000/svg}text")]


def reopened(document, folder):
    (folder / "a.nodelens").write_bytes(write_project(document.project()))
    return document_from([folder / "a.nodelens"])


def office():
    """Zelda is the hub, earns the most, and is alone in her department."""
    people = pd.DataFrame(
        {
            "dept": ["Audit", *["Sales"] * 3, *["Works"] * 4],
            "salary": [987.5, 10.5, 20.5, 30.5, 40.5, 50.5, 60.5, 70.5],
        },
        ["Zelda", "Ann", "Bob", "Cy", "Di", "Ed", "Flo", "Gus"],
    )
    ties = pd.DataFrame({"tie": ["audits"] * 3 + ["likes"] * 3 + ["pays"] * 4})
    return nl.Graph(people, [0, 0, 0, 1, 3, 4, 4, 5, 6, 4], [1, 2, 3, 2, 4, 5, 6, 6, 7, 7], ties)


def test_long_notes_are_kept_whole_with_their_lines(tmp_path):
    words = [f"word{number}" for number in range(400)]
    notes = " ".join(words) + "\nA second line."
    document = document_of(office())
    document.restyle({"notes": notes, "title": "t" * 700})
    again = reopened(document, tmp_path)
    assert again.state.look.notes == notes
    assert again.state.look.title == "t" * 700
    assert set(words) <= set(" ".join(texts(again)).split())


def test_no_list_of_a_look_is_cut_and_an_endless_text_is_refused():
    names = [f"n{number}" for number in range(500)]
    look = Look().changed({"always_named": names, "picked": dict.fromkeys(names, "#123456")})
    assert look.always_named == list(look.picked) == names
    with pytest.raises(nl.InputError, match="20,001 characters"):
        look.changed({"notes": "x" * 20_001})


def test_a_picked_colour_stays_with_its_group_when_communities_are_found_again(tmp_path):
    document = document_of(alg.example("les_miserables"))
    before = wait_for_jobs(lambda: document.shown.columns.values("community"))
    document.restyle({"picked": {f"community: {before['Myriel']}": "#123456"}})
    numbers = {before["Myriel"]}
    for resolution in (0.6, 2.5):
        found = document.shown.columns.column_of(ColumnRecipe("community", {"resolution": resolution}))
        document.store("find communities", [found])
        groups = wait_for_jobs(lambda: document.shown.columns.values("community"))
        numbers.add(groups["Myriel"])
        for one in (document, reopened(document, tmp_path)):
            assert (colours(one) == "#123456").tolist() == (groups == groups["Myriel"]).tolist()
    assert len(numbers) > 1
    saved = json.loads(write_look(shown_look(document.shown)))
    assert saved["picked"] == {f"community: {groups['Myriel']}": "#123456"}


def test_the_shape_legend_names_the_groups():
    document = document_of(alg.example("les_miserables"))
    document.restyle({"shape": "community", "group_names": {"Myriel": "The bishop's"}})
    scene = drawn(document)
    [note] = [note for note in scene.notes if note.startswith("community")]
    shape = scene.shapes[document.shown.graph.ids.get_loc("Myriel")]
    assert f"{'●■▲◆▼⬢'[shape]} The bishop's" in note
    assert all(name in note for _, name, _ in scene.legends[0]["entries"])
    assert not any(character.isdigit() for character in note)


def test_an_edit_leaves_the_other_categories_their_hues_and_shapes(tmp_path):
    document = document_of(office())
    document.restyle({"colour": "dept", "shape": "dept", "edge_colour": "tie"})

    def looks(one):
        scene = drawn(one)
        ids = scene.names.index
        of_nodes = dict(zip(ids, zip(scene.colours, scene.shapes, strict=True), strict=True))
        pairs = map(tuple, ids.to_numpy()[scene.edges.ends])
        return of_nodes | dict(zip(pairs, scene.edges.colours, strict=True))

    first = looks(document)
    document.edit(steps.RemoveNodes(["Zelda", "Flo", "Gus"]))
    assert looks(document).items() < first.items()
    assert looks(reopened(document, tmp_path)) == looks(document)
    assert "Audit" not in str(document.state.look)
    document.edit(steps.SetNodeCell("Ann", "dept", "Admin"))
    last = looks(document)
    assert last.pop("Ann")[0] not in (first["Bob"][0], first["Di"][0])
    assert last.items() < first.items()


@pytest.mark.parametrize("colour", ["dept", "salary", "community"])
def test_a_picture_and_a_look_hold_nothing_that_a_filter_hides(colour):
    document = document_of(office())
    document.restyle(
        {
            "colour": colour,
            "size": "salary",
            "shape": "community",
            "always_named": ["Zelda", "Ann"],
            "picked": {"dept: Audit": "#123456", "dept: Sales": "#654321"},
        }
    )
    before = colours(document)
    assert "Zelda" in texts(document)
    document.filter([{"kind": "selection", "nodes": ["Zelda"], "invert": True}], "hide")
    shown = document.shown
    assert colours(document).equals(before.drop("Zelda"))
    saved = " ".join(texts(document))
    assert "size: salary, 10.5 to 70.5" in saved
    saved += write_look(shown_look(shown)).decode()
    for packet in (packets.topology(shown), packets.colours(shown, colour), packets.sizes(shown, "salary")):
        header = json.loads(packet[4 : 4 + int.from_bytes(packet[:4], "little")])
        saved += str(header.get("legend")) + str(header.get("look", {}).get("always_named"))
        assert "Audit" not in str(header)
    assert "Ann" in saved
    assert not [secret for secret in ("Zelda", "Audit", "987", "988") if secret in saved]


def test_a_filter_that_leaves_nothing_is_drawn():
    document = document_of(nl.Graph.from_networkx(nx.path_graph(5)))
    document.filter([{"kind": "selection", "nodes": list("01234"), "invert": True}], "hide")
    assert len(drawn(document).points) == 0
    assert "community" in " ".join(texts(document))
