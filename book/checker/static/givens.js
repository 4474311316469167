// The fields for a problem that gives summary numbers.
import { html } from "../elements.js";
import { byId, field, filledIn, option } from "./page.js";
import { emptyFields, state } from "./state.js";
import vocabulary from "./vocabulary.js";

const KINDS = {
  "Means and sums of squares": "n mean_x mean_y sxx syy sxy",
  "Totals: Σx, Σy, Σxy and so on": "n sum_x sum_y sum_xx sum_yy sum_xy",
  "r, means and standard deviations": "n r mean_x mean_y sd_x sd_y",
  "The equation of the line": "b0 b1 observed",
  "A slope and its standard error": "n b1 se_b1",
  "Part of an ANOVA table": "n k ssr sse sst msr mse",
  "Two nested models": "n k q sse_reduced sse",
};
const QUANTITIES = new Map(Object.values(vocabulary.givens).flat().map((each) => [each.name, each]));

export function startGivens(changed) {
  function row(name) {
    const quantity = QUANTITIES.get(name) ?? { title: name, symbol: "" };
    const error = html("p", { class: "error", id: `given-${name}-error`, role: "alert" });
    return field(`given-${name}`, quantity, state.given[name], (typed) => {
      state.given[name] = typed;
      changed();
    }, error);
  }

  function draw() {
    const names = Object.keys(state.given);
    byId("givens").replaceChildren(...names.map(row));
    byId("kind").value = Object.values(KINDS).find((kind) => kind.split(" ").every((name) => names.includes(name))) ?? "";
  }

  const group = ([topic, quantities]) => {
    const label = document.querySelector(`[data-topic=${topic}] summary`).textContent;
    return html("optgroup", { label }, ...quantities.map(({ name, title }) => option(name, title)));
  };
  byId("kind").append(...Object.entries(KINDS).map(([words, names]) => option(names, words)), option("", "Other numbers"));
  byId("add-given").append(option("", "Choose a quantity…"), ...Object.entries(vocabulary.givens).map(group));
  byId("kind").addEventListener("change", ({ target: { value } }) => {
    state.given = { ...(value ? emptyFields(value) : {}), ...filledIn(state.given) };
    draw();
    byId("kind").value = value;
    changed();
  });
  // Arrow keys pass through the list one choice at a time, so an unused choice is taken back.
  let added;
  byId("add-given").addEventListener("change", ({ target: { value } }) => {
    if (state.given[added] === "") delete state.given[added];
    added = value && !Object.hasOwn(state.given, value) ? value : undefined;
    if (added) state.given[added] = "";
    draw();
    changed();
  });
  byId("add-given").addEventListener("blur", ({ target }) => {
    [added, target.value] = [undefined, ""];
  });
  return draw;
}
