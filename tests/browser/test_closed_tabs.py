"""A tab with many forms is drawn late, and what was entered in it stays."""


def shown_value(app, selector):
    return next(box for box in app.all(selector) if box.is_displayed()).get_attribute("value")


def test_a_closed_tab_keeps_what_was_entered(start):
    app = start()
    assert not app.all("#generate")
    app.press("Paste")
    app.find("#pasted").send_keys("a,b")
    app.press("Generate")
    app.press("Watts–Strogatz")
    app.type("Nodes", 40)
    app.press("Paste")
    assert shown_value(app, "#pasted") == "a,b"
    app.press("Generate")
    assert shown_value(app, "input[aria-label=Nodes]") == "40"
    app.driver.refresh()  # the browser remembers the open tab
    app.settle()
    app.type("Nodes", 40)
    app.press("Paste")
    app.press("Generate")
    assert shown_value(app, "input[aria-label=Nodes]") == "40"
    app.click("#generate")
    app.shows("40 nodes", "#graph-size")
