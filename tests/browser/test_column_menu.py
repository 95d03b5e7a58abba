"""The table shows what each column means, and its menu changes, renames or deletes the column."""

from selenium.webdriver.common.keys import Keys


def open_menu(app, place):
    app.click(f'.column-meaning[col-id^="meaning{place}_"]')
    app.shows("Treat as", ".mantine-Modal-body")


def meanings(app):
    return [heading.text.split()[0] for heading in app.all(".column-meaning")]


def test_a_question_then_a_new_meaning_a_new_name_and_a_deletion(start, tmp_path):
    (tmp_path / "cast.csv").write_text("actor,film,role\nAda,Up,lead\nBen,Up,extra\nAda,Down,extra\n")
    (tmp_path / "people.csv").write_text("id,floor,remark\nAda,3,shy\nBen,70,tall\nUp,3,old\nDown,19,new\n")
    app = start()
    app.upload(tmp_path / "cast.csv", tmp_path / "people.csv")
    app.shows("Which columns are an edge's ends?", "#import-questions")
    assert not app.find("#import-open").is_enabled()
    app.press("actor and film", "#import-questions")
    app.click("#import-open")
    app.shows("4 nodes · 3 edges", "#graph-size")
    app.choose("colour", "floor")
    app.go("Table")
    assert meanings(app) == ["quantity", "name"]

    open_menu(app, 2)
    app.click('#column-meaning input[value="quantity"]')
    app.click("#column-apply")
    app.shows("'shy' is not a number", "#column-problem")
    app.click("#column-delete")
    app.until(lambda: meanings(app) == ["quantity"] and not app.all("#column-apply"))

    open_menu(app, 1)
    assert [chip.text for chip in app.all(".samples code")] == ["3", "70", "19"]
    app.click('#column-meaning input[value="category"]')
    app.find("#column-name").send_keys(Keys.END, " no", Keys.ENTER)
    app.until(lambda: meanings(app) == ["category"] and not app.all("#column-apply"))
    app.shows("floor no", "#canvas > .legend")
    assert sorted(map(sorted, app.groups().values())) == [["Ada", "Up"], ["Ben"], ["Down"]]
    app.click("#undo")
    app.click("#undo")
    app.until(lambda: meanings(app) == ["quantity", "name"])
