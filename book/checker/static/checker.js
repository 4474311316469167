// The homework checker: joins the parts of the form, and has Python read the problem as it changes.
import { html } from "../elements.js";
import { check, clearVerdicts, showFields, showPlaces } from "./answers.js";
import { startGivens } from "./givens.js";
import { startGrid } from "./grid.js";
import { showModel, startModel } from "./model.js";
import { all, byId, clearErrors, option, showError } from "./page.js";
import { showPlots } from "./plots.js";
import { ask } from "./python.js";
import { blank, example, fromLink, keep, problem, replace, state, toLink } from "./state.js";
import vocabulary from "./vocabulary.js";
import { hideWorking, showTargets, startWorking } from "./working.js";

/** How long typing must pause, in milliseconds, before the problem is read again. */
const PAUSE = 400;
const MOST_BYTES = 1e6;
const NOT_KEPT = "This browser cannot keep what you typed, so a reload will lose it.";

let timer;
/** The reading of the problem as it now stands, if one has begun. */
let reading = null;
/** The columns that the formula was chosen for. */
let columns;
let isKept = true;

function changed() {
  isKept = keep();
  clearVerdicts();
  hideWorking();
  byId("shared").hidden = true;
  reading = null;
  clearTimeout(timer);
  timer = setTimeout(current, PAUSE);
}

/** What Python makes of the problem, which is waited for again if it changes meanwhile. */
async function current() {
  const begun = (reading ??= problem() ? ask({ action: "read", problem: problem() }, "answers") : Promise.resolve({}));
  const reply = await begun;
  if (begun !== reading) return current();
  if (dropStale(reply)) {
    changed();
    return current();
  }
  if (!reply.isShown) show(Object.assign(reply, { isShown: true }));
  return reply;
}

/** Forget a formula, or a value to predict at, whose columns have gone. */
function dropStale({ error, columns: now, predictors }) {
  const before = columns;
  columns = now ? JSON.stringify(now.map(({ name }) => name)) : columns;
  if (error?.field === "formula" && (state.formula || state.weights) && before && before !== columns) {
    state.formula = state.weights = "";
    return true;
  }
  const gone = Object.keys(state.at).filter((name) => predictors && !predictors.includes(name));
  for (const name of gone) delete state.at[name];
  return gone.length > 0;
}

function show(reply) {
  const topics = reply.topics ?? (problem() ? null : vocabulary.topics);
  clearErrors();
  byId("which-mark").hidden = !problem()?.decimal && reply.error?.field !== "decimal";
  showModel(reply);
  showPlots(reply.plots);
  showNotes(reply.notes);
  if (reply.predictors) showPlaces(reply.predictors, changed);
  if (topics) [showFields, showTargets].forEach((each) => each(topics));
  // A grid is incomplete for as long as it is being typed in and has gaps.
  const isEarly = byId("grid").contains(document.activeElement) && !reply.plots && !(reply.rows > 2 && state.grid.slice(1, reply.rows + 1).flat().every(Boolean));
  if (reply.error && !isEarly) showError(reply.error);
}

function showNotes(notes = []) {
  const said = [...notes, ...(isKept ? [] : [NOT_KEPT])];
  byId("notes").replaceChildren(...said.map((note) => html("p", { class: "note-on" }, note)));
}

/** Whether there is a problem that can be worked. If not, the reader is taken to the reason. */
async function read() {
  const field = state.source === "given" ? "given" : "data";
  const { error } = await current();
  const fault = problem() ? error : { field, message: "Give the problem first, or try the example." };
  if (fault) showError(fault, true);
  return !fault;
}

function showSource() {
  for (const choice of all("[name=source]")) choice.checked = choice.value === state.source;
  for (const panel of all("[data-source]")) panel.hidden = panel.dataset.source !== state.source;
  byId("about").textContent = vocabulary.sets[state.set]?.about;
}

function useSource(choice) {
  Object.assign(state, choice);
  clearErrors();
  showSource();
  changed();
}

function useText(data) {
  byId("data").value = data;
  useSource({ source: "data", data, decimal: "" });
  byId("data").focus();
}

async function openFile(file) {
  const bytes = new Uint8Array(await file.slice(0, MOST_BYTES + 1).arrayBuffer());
  const content = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  const { text, notes, error } = await ask({ action: "open", name: file.name, content }, "data");
  byId("file").value = "";
  if (error) return showError(error);
  useText(text);
  showNotes([...notes, ...((await current()).notes ?? [])]);
}

async function share() {
  if (!(await read())) return;
  byId("link").value = `${location.href.split("#")[0]}#${toLink()}`;
  byId("shared").hidden = false;
  byId("link").select();
  const isCopied = await navigator.clipboard?.writeText(byId("link").value).then(() => true, () => false);
  byId("shared-words").textContent = `${isCopied ? "Copied" : "Copy this link"}. It holds the problem, and not your answers.`;
}

function showState() {
  for (const id of ["data", "decimal", "set"]) byId(id).value = state[id];
  for (const box of all("[data-option]")) box.value = state.options[box.id] ?? "";
  byId("undo").hidden = !state.earlier;
  columns = undefined;
  drawGrid();
  drawGivens();
  showFields(vocabulary.topics, true);
  showPlaces(["x"], changed);
  byId("find").value = "";
  showTargets(vocabulary.topics);
  showModel({});
  showPlots();
  useSource({});
  current();
}

function take(next) {
  replace(next);
  showState();
}

/** The link is then taken out of the address, or a reload would undo the reader's edits. */
function followLink() {
  const linked = fromLink(location.hash.slice(1));
  if (!linked) return false;
  history.replaceState(null, "", location.pathname + location.search);
  take(linked);
  return true;
}

const on = (id, event, act) => byId(id).addEventListener(event, act);
const drawGrid = startGrid(changed, useText);
const drawGivens = startGivens(changed);
startModel(changed);
startWorking(read);
byId("set").append(...Object.entries(vocabulary.sets).map(([name, { title }]) => option(name, `${name}: ${title}`)));

for (const choice of all("[name=source]")) choice.addEventListener("change", () => useSource({ source: choice.value }));
for (const box of all("[data-option]")) {
  box.addEventListener("input", () => {
    state.options[box.id] = box.value;
    changed();
  });
}
on("data", "input", ({ target }) => useSource({ data: target.value }));
on("set", "change", ({ target }) => useSource({ set: target.value, formula: "", weights: "" }));
on("decimal", "change", ({ target }) => useSource({ decimal: target.value }));
on("open", "click", () => byId("file").click());
on("file", "change", ({ target }) => target.files[0] && openFile(target.files[0]));
on("share", "click", share);
on("clear", "click", () => take(blank()));
on("undo", "click", () => take(state.earlier));
on("example", "click", () => {
  take(example());
  check(read);
});
on("answers", "submit", (event) => {
  event.preventDefault();
  check(read);
});
addEventListener("hashchange", followLink);
if (!followLink()) showState();
