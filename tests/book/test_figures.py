"""The interactive figures respond, and what they read out is what the package finds."""

import pytest
from pytest import approx

import stepreg as sr

pytestmark = pytest.mark.external
PAGES = {
    "guess-r": "lessons/02-correlation",
    "squares": "lessons/03-residuals",
    "drag-point": "lessons/08-outliers",
    "samples": "lessons/09-model",
}
STUDENTS = sr.fit(x=[1, 2, 3, 4, 5, 6], y=[2, 4, 5, 4, 7, 9])
#: Half of the last digit shown.
SHOWN = 0.00501


def open_figure(visit, name, **options):
    stage = visit(PAGES[name], **options).locator(f"[data-figure={name}]")
    stage.locator("svg").first.scroll_into_view_if_needed()
    return stage


def read(stage, name):
    item = stage.locator(".readout > div", has_text=name).first
    return float(item.locator("b").inner_text().replace("−", "-"))


def press(stage, name):
    stage.get_by_role("button", name=name, exact=True).click()


def drawn_points(stage):
    """In pixels. Correlation, leverage and Cook's distance do not depend on the units."""
    return stage.locator(".point").evaluate_all(
        "all => all.map(each => [each.cx.baseVal.value, -each.cy.baseVal.value])"
    )


def fit_of(points):
    return sr.fit(x=[x for x, _ in points], y=[y for _, y in points])


def centre(handle):
    box = handle.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def by_mouse(handle):
    x, y = centre(handle)
    handle.page.mouse.move(x, y)
    handle.page.mouse.down()
    handle.page.mouse.move(x, y - 40, steps=4)
    handle.page.mouse.up()


def by_touch(handle):
    x, y = centre(handle)
    session = handle.page.context.new_cdp_session(handle.page)
    for kind, rise in [("touchStart", 0), ("touchMove", 20), ("touchMove", 40), ("touchEnd", 0)]:
        points = [] if kind == "touchEnd" else [{"x": x, "y": y - rise}]
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})


def by_keyboard(handle):
    handle.press("Shift+ArrowUp")


@pytest.mark.parametrize("lift", [by_mouse, by_touch, by_keyboard])
@pytest.mark.parametrize(
    ("name", "reading"), [("squares", "Intercept"), ("drag-point", "Residual")]
)
def test_a_handle_can_be_lifted(visit, name, reading, lift):
    stage = open_figure(visit, name, has_touch=True, viewport={"width": 375, "height": 700})
    before, scrolled = read(stage, reading), stage.page.evaluate("scrollY")
    lift(stage.get_by_role("slider").first)
    assert read(stage, reading) > before + 0.9
    assert stage.page.evaluate("scrollY") == scrolled


def test_the_squares_add_up(visit):
    stage = open_figure(visit, "squares")
    assert read(stage, "Sum of squares") == 9 + 1 + 0 + 1 + 4 + 16
    press(stage, "Show the best line")
    shown = [read(stage, name) for name in ("Intercept", "Slope", "Sum of squares")]
    assert shown == approx([STUDENTS.b0, STUDENTS.b1, STUDENTS.sse], abs=SHOWN)


def test_the_r_revealed_is_that_of_the_points_drawn(visit):
    stage = open_figure(visit, "guess-r")
    stage.get_by_role("slider").press("ArrowRight")
    first = drawn_points(stage)
    press(stage, "Show r")
    assert read(stage, "Your guess") == 0.05
    assert read(stage, "True r") == approx(fit_of(first).r, abs=SHOWN)
    press(stage, "Another cloud")
    assert drawn_points(stage) != first


@pytest.mark.parametrize(
    ("preset", "flags"),
    [
        ("Ordinary", set()),
        ("Outlier", {"studentized"}),
        ("High leverage", {"leverage"}),
        ("Influential", {"leverage", "studentized", "cooks_d"}),
    ],
)
def test_the_dragged_point_is_what_its_button_says(visit, preset, flags):
    stage = open_figure(visit, "drag-point")
    press(stage, preset)
    place = "handle => (({ e, f }) => [e, -f])(handle.transform.baseVal[0].matrix)"
    fit = fit_of([*drawn_points(stage), stage.get_by_role("slider").evaluate(place)])
    point = fit.observations.iloc[-1]
    shown = [read(stage, name) for name in ("Leverage", "Cook", "R²")]
    assert shown == approx([point.leverage, point.cooks_d, fit.r_squared], abs=SHOWN)
    raised = fit.flags().iloc[-1]
    assert {name for name in ("leverage", "studentized", "cooks_d") if raised[name]} == flags


def test_sample_slopes_vary_as_theory_says(visit):
    stage = open_figure(visit, "samples")
    theory = 2 / sr.fit(x=[10 * i / 9 for i in range(10)], y=range(10)).sxx ** 0.5
    assert read(stage, "Theory") == approx(theory, abs=SHOWN / 10)
    for _ in range(20):
        press(stage, "Draw 100")
    assert read(stage, "Samples") == 2001
    # Both allow over six standard errors.
    assert read(stage, "Mean of slopes") == approx(0.5, abs=0.03)
    assert read(stage, "SD of slopes") == approx(theory, rel=0.1)
    stage.get_by_role("slider", name="Range of x").fill("5")
    assert read(stage, "Samples") == 1
    assert read(stage, "Theory") == approx(2 * theory, abs=SHOWN / 10)
