"""The homework checker, as a student meets it."""

from urllib.parse import urlencode

import pytest
from checker_problems import (
    MARKS,
    SLEEP,
    assert_agree,
    every_problem,
    from_the_command_line,
)

from book import packages

pytestmark = pytest.mark.external

PAGE = "book/checker/index"
#: Python starts slowly on a busy machine.
PATIENCE = 120_000
ASK = "async request => (await import('/_static/checker/python.js')).ask(request)"
AXE = """async () => (await axe.run('article')).violations
    .flatMap(each => each.nodes.map(node => `${each.id}: ${node.html.slice(0, 160)}`))"""
PASTE = """(box, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData('text/plain', text);
    box.dispatchEvent(new ClipboardEvent('paste', { clipboardData, cancelable: true }));
}"""


@pytest.fixture(scope="module")
def loaded(browser, address):
    """One tab for most tests, since Python takes seconds to start. Its worker is watched too."""
    context, faults = browser.new_context(reduced_motion="reduce"), []
    context.set_default_timeout(PATIENCE)
    context.on("request", lambda sent: address in sent.url or faults.append(sent.url))
    tab = context.new_page()
    tab.on("pageerror", lambda error: faults.append(str(error)))
    tab.on("console", lambda said: said.type == "error" and faults.append(said.text))
    tab.goto(f"{address}/{PAGE}.html")
    yield tab, faults
    context.close()


@pytest.fixture
def tab(loaded):
    tab, faults = loaded
    tab.set_viewport_size({"width": 1280, "height": 800})
    tab.click("#clear")
    yield tab
    found, faults[:] = list(faults), []
    assert found == []


def follow(tab, **link):
    tab.evaluate("link => { location.hash = link; }", urlencode(link))
    tab.wait_for_function("!location.hash")


def verdict(tab, name, answer):
    """Type an answer and press Enter. The verdict, and the words beside the box."""
    tab.fill(f"#answer-{name}", answer)
    tab.press(f"#answer-{name}", "Enter")
    field = tab.locator(f"[data-name={name}][data-verdict]")
    return field.get_attribute("data-verdict"), field.locator(".remark").inner_text()


def working(tab):
    tab.click("#all")
    tab.wait_for_selector("#working > div")
    return tab.text_content("#working")


def said(tab, field):
    return tab.wait_for_selector(f"#{field}-error:not(:empty)").inner_text()


def test_pasted_data_with_decimal_commas(tab):
    # Sxx = 5, Sxy = 10, so the slope is 2, and 0.5 upside down.
    tab.get_by_label("Paste or open").check()
    tab.fill("#data", "dose;growth\n0,5;1,5\n1,5;2,5\n2,5;4,5\n3,5;7,5")
    kind, words = verdict(tab, "b1", "0,5")
    assert kind == "mistake"
    assert "Sxx by Sxy" in words
    assert verdict(tab, "b1", "2,0")[0] == "right"
    assert tab.locator("#plots svg[role=img]").count() == 2
    assert tab.locator("#plots .dot").count() == 8
    tab.click("#next")
    tab.get_by_text("1 of").wait_for()
    assert "Slope" not in tab.text_content("#working")
    assert "Each extra unit of dose goes with a rise of 2 in growth" in working(tab)


def test_summary_numbers(tab):
    tab.get_by_label("Summary numbers").check()
    tab.fill("#given-sxx", "20,5")
    tab.fill("#given-sxy", "32,8")
    kind, words = verdict(tab, "b1", "0,625")
    assert kind == "mistake"
    assert "Sxx by Sxy" in words
    assert verdict(tab, "b1", "1,6")[0] == "right"
    assert "a rise of 1.6 in y" in working(tab)


def test_two_predictors(tab):
    # The predictors are uncorrelated: S11 = 4 and S1y = 10, S22 = 1 and S2y = 1.5.
    tab.get_by_label("Paste or open").check()
    tab.fill("#data", "a;b;y\n0,5;1;1\n2,5;1;5,5\n0,5;2;2\n2,5;2;7,5")
    tab.get_by_label("b", exact=True).check()
    tab.wait_for_selector("#answer-b2")
    kind, words = verdict(tab, "b1", "0,4")
    assert kind == "mistake"
    assert "upside down" in words
    assert verdict(tab, "b1", "2,5")[0] == "right"
    assert verdict(tab, "b2", "1,5")[0] == "right"
    assert "a rise of 2.5 in y" in working(tab)


@every_problem
def test_results_equal_the_command_lines(loaded, run, tmp_path, problem, answers):
    request = {"problem": problem, "answers": answers, "find": []}
    checked, worked, read = (
        loaded[0].evaluate(ASK, request | {"action": action})
        for action in ("check", "work", "read")
    )
    assert "error" not in read
    assert_agree(checked, worked, from_the_command_line(run, tmp_path, problem, answers))


def test_the_lists_choose_the_model(tab):
    follow(tab, data="a,b,w\n0,0,1\n1,2,1\n2,1,2", formula="b ~ a")
    tab.select_option("#weights", "w")
    # The weighted means are 5/4 and 1, Sxx is 11/4 and Sxy is 1.
    assert verdict(tab, "b1", "4/11")[0] == "right"
    tab.select_option("#response", "a")
    assert tab.input_value("#formula") == "a ~ b"


def test_the_keyboard_is_enough(tab):
    def tab_to(name):
        for _ in range(60):
            tab.keyboard.press("Tab")
            if tab.evaluate("document.activeElement.id") == name:
                return
        pytest.fail(f"Tab does not reach {name}")

    tab_to("cell-1-0")
    tab.keyboard.type("1\n2\n3\n4\n5\n6")
    for key in ["Tab", *["ArrowUp"] * 5]:
        tab.keyboard.press(key)
    tab.keyboard.type("2\n4\n5\n4\n7\n9")
    tab_to("answer-b1")
    tab.keyboard.type("1.23\n")
    tab.wait_for_selector("[data-name=b1][data-verdict=right]")
    tab_to("next")
    for count in (1, 2):
        tab.keyboard.press("Enter")
        tab.get_by_text(f"{count} of").wait_for()


def test_the_grid_takes_cells_lists_and_whole_files(tab):
    def cells():
        return tab.eval_on_selector_all("#grid input", "all => all.map(each => each.value)")

    tab.eval_on_selector("#cell-1-0", PASTE, "a\tb\r\n1,5\t2\r\n")
    assert cells()[:5] == ["a", "b", "1,5", "2", ""]
    tab.eval_on_selector("#cell-1-1", PASTE, "7, 8, 9")
    assert cells()[3:8:2] == ["7", "8", "9"]
    tab.eval_on_selector("#cell-1-0", PASTE, MARKS)
    assert tab.input_value("#data") == MARKS


def test_a_file_is_opened(tab):
    tab.get_by_label("Paste or open").check()
    content = MARKS.replace("hours", "Größe").encode("cp1252")
    tab.set_input_files("#file", {"name": "a.csv", "mimeType": "text/csv", "buffer": content})
    tab.get_by_text("6 rows were read").wait_for()
    assert tab.input_value("#formula") == "marks ~ `Größe`"


def test_errors_stand_beside_their_fields(tab):
    follow(tab, data=MARKS.replace("3,5", "3,five"))
    assert "row 3" in said(tab, "data")
    follow(tab, data=MARKS, level="120%")
    assert "between 0 and 1" in said(tab, "level")
    assert tab.get_attribute("#level", "aria-invalid") == "true"
    follow(tab, given="sxx=20 sxy=abc")
    assert said(tab, "given-sxy")


def test_a_comma_that_could_mean_two_things_is_asked_about(tab):
    follow(tab, data="x\ty\n1,000\t2\n2,000\t4\n3,000\t7")
    assert "what the comma means" in said(tab, "decimal")
    tab.select_option("#decimal", ".")
    assert verdict(tab, "b1", "0.0025")[0] == "right"


def test_a_link_carries_the_problem_and_not_the_answers(tab):
    follow(tab, data=SLEEP, formula="marks ~ hours", level="99%", **{"at.hours": "5"})
    assert verdict(tab, "prediction", "7.01")[0] == "right"
    tab.click("#share")
    link = tab.wait_for_selector("#link").input_value()
    tab.goto(link)
    tab.wait_for_selector("#at-0:visible")
    tab.wait_for_selector("#answer-prediction")
    boxes = ["#data", "#formula", "#level", "#at-0", "#answer-prediction"]
    assert [tab.input_value(box) for box in boxes] == [SLEEP, "marks ~ hours", "99%", "5", ""]
    tab.click("#undo")
    assert tab.input_value("#answer-prediction") == "7.01"


def test_markup_in_data_or_a_link_stays_text(tab):
    name = "<i id=planted>x</i>"
    follow(tab, data=MARKS.replace("hours", name))
    assert name in working(tab)
    assert name in tab.text_content("#plots")
    assert tab.locator("#planted").count() == 0
    for link in ({"given": "<i/id>=1"}, {"data": MARKS, "formula": name}):
        follow(tab, **link)
        tab.wait_for_selector(".error:not(:empty)")
        assert tab.locator("#checker i").count() == 0


def test_the_working_is_saved_and_printed(tab):
    follow(tab, data="cars")
    with tab.expect_download() as saved:
        tab.click("#save")
    assert "Worked solution: dist ~ speed" in saved.value.path().read_text(encoding="utf-8")
    tab.evaluate("() => { window.print = () => { window.printed = working.textContent; }; }")
    tab.click("#print")
    assert "3.932" in tab.wait_for_function("window.printed").json_value()


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_it_fits_a_phone_and_passes_axe(tab, theme):
    tab.set_viewport_size({"width": 375, "height": 700})
    tab.evaluate("theme => { document.documentElement.dataset.theme = theme; }", theme)
    tab.add_script_tag(path=packages.MODULES / "axe-core" / "axe.min.js")
    tab.click("#example")
    tab.get_by_role("button", name="Show me how").first.click()
    working(tab)
    tab.eval_on_selector_all("#checker details", "all => all.forEach(each => each.open = true)")
    for source in ("Type data", "Summary numbers", "Book’s data", "Paste or open"):
        tab.get_by_label(source).check()
        assert tab.evaluate(AXE) == []
        boxes = tab.locator("#checker :is(input, select, textarea, button, svg):visible")
        assert boxes.evaluate_all("all => all.every(e => e.getBoundingClientRect().right <= 375)")


def test_it_is_usable_while_python_loads_and_keeps_what_was_typed(browser, address):
    with browser.new_context() as context:
        held = []
        context.route("**/manifest.json", lambda route: held.append(route))
        tab = context.new_page()
        tab.goto(f"{address}/{PAGE}.html#{urlencode({'data': MARKS})}")
        tab.fill("#data", MARKS + "\n7,9")
        tab.fill("#answer-b1", "1.2")
        tab.click("#check")
        assert tab.is_visible("#progress")
        assert "Waiting for Python" in tab.inner_text("#score")
        tab.reload()
        assert tab.input_value("#data") == MARKS + "\n7,9"
        assert tab.input_value("#answer-b1") == "1.2"


def test_it_says_so_when_python_cannot_be_loaded(browser, address):
    with browser.new_context() as context:
        context.route("**/manifest.json", lambda route: route.abort())
        tab = context.new_page()
        tab.goto(f"{address}/{PAGE}.html")
        tab.click("#example")
        assert "could not be loaded" in said(tab, "answers")
        assert not tab.is_visible("#progress")


def test_no_other_page_loads_python(site):
    pages = [page.relative_to(site).as_posix() for page in site.rglob("*.html")]
    loading = [page for page in pages if b"_static/checker/" in (site / page).read_bytes()]
    assert loading == [f"{PAGE}.html"]
