// Choosing the response and the predictors. The lists write the formula, and the formula rules.
import { html } from "../elements.js";
import { all, byId, option, refill } from "./page.js";
import { state } from "./state.js";

export function startModel(changed) {
  function choose(formula) {
    state.formula = byId("formula").value = formula;
    changed();
  }

  const ticked = () => all("#predictors :checked").map((box) => box.value);
  byId("response").addEventListener("change", ({ target: { value } }) => {
    // Choosing a predictor as the response swaps the two.
    const [earlier] = byId("formula").value.split(/\s*~/);
    choose(`${value} ~ ${ticked().map((term) => (term === value ? earlier : term)).join(" + ") || 1}`);
  });
  byId("predictors").addEventListener("change", () => choose(`${byId("response").value} ~ ${ticked().join(" + ") || 1}`));
  byId("weights").addEventListener("change", ({ target }) => {
    state.weights = target.value;
    changed();
  });
  byId("formula").addEventListener("input", ({ target }) => {
    state.formula = target.value;
    changed();
  });
}

export function showModel({ columns, rows, formula, response = [], predictors = [] }) {
  byId("model").hidden = !formula;
  if (document.activeElement !== byId("formula")) byId("formula").value = formula ?? "";
  if (!formula) return;
  byId("rows").textContent = `${rows.toLocaleString("en")} ${rows === 1 ? "row was" : "rows were"} read.`;
  // Where there is no fit, the lists show whichever columns the formula names outright.
  const [left, ...right] = formula.split(/ [~+] /);
  const y = columns.find(({ name, term }) => response.includes(name) || term === left);
  byId("response").replaceChildren(...columns.map(({ name, term }) => option(term, name)));
  byId("response").value = y?.term ?? columns.at(-1).term;
  const choice = ({ name, term }, j) => {
    const box = html("input", { type: "checkbox", id: `predictor-${j}`, value: term });
    box.checked = predictors.includes(name) || right.includes(term);
    return html("label", term === y?.term ? { hidden: "" } : {}, box, name);
  };
  refill(byId("predictors"), columns.map(choice));
  showWeights(columns.filter(({ name, is_numeric }) => is_numeric && ![...response, ...predictors].includes(name)));
}

/** A link may also give an expression, such as 1 / x. */
function showWeights(spare) {
  const choices = new Set([...spare.map(({ term }) => term), state.weights].filter(Boolean));
  byId("weights").replaceChildren(option("", "None"), ...[...choices].map((term) => option(term, term)));
  byId("weights").value = state.weights;
  byId("which-weights").hidden = !choices.size;
}
