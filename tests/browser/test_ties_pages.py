"""From a firm's four files to two models, QAP, positions and the tables for a paper."""

import io

import docx
import pytest
import social

from nodelens import algorithms as alg


@pytest.fixture
def firm(data):
    return social.networks(data)["firm"]


def test_ticked_and_pasted_models_stand_side_by_side_and_reach_word(start, firm, tmp_path):
    app = start(firm)
    app.tab("Odds of a tie")
    app.shows("A tie the other way multiplies the odds")
    app.press("Keep this model to compare")
    app.shows("Drop model 1")
    app.click(".interactive .fold:has(#ergm-formula) summary")
    app.find("#ergm-formula").send_keys("advice ~ edges + nodematch('office')\n")
    app.shows("Model 2, as it is ticked")
    app.click("input[value='edgecov(\"friendship\")']")
    fit = alg.ergm(firm, 'advice ~ edges + nodematch("office") + edgecov("friendship")')
    said = f"A tie of friendship multiplies the odds of a tie by {fit.table['odds_ratio'].iloc[2]:.3g}"
    app.shows(said)
    app.driver.refresh()
    app.shows(said)
    app.tab("Goodness of fit")
    app.shows("differ from the real one in")
    app.tab("For the paper")
    app.shows("Model 2 explains 892 directed ties of advice among 71 nodes")
    word = docx.Document(io.BytesIO(app.download("a[href*='paper.docx']", "graph-paper.docx", tmp_path)))
    assert word.tables[1].rows[-2].cells[2].text == f"{fit.aic:,.1f}"


def test_one_click_asks_whether_advice_follows_friendship(start, firm):
    app = start(firm)
    app.tab("QAP")
    app.press("Does advice follow friendship?")
    app.shows("0.418")
    app.shows("“advice” goes with “friendship” (p < 0.001)")


def test_roles_become_a_column(start, firm):
    app = start(firm)
    app.tab("Roles")
    app.shows(f"{alg.roles(firm).fit:.3f}")
    app.press("Add 'role' to the table")
    app.tab("Ego networks")
    app.pick("input[aria-label=Column]", "office")
    app.shows(f"{alg.ego_networks(firm, 'office')['share alike'].mean():.3f}")
