// All that the reader has typed: keeping it, and turning it to and from a link.
import { filledIn } from "./page.js";
import vocabulary from "./vocabulary.js";

const KEY = "stepreg-checker";
const OPTIONS = ["level", "null", "alternative", "row", "method"];
export const emptyFields = (names) => Object.fromEntries(names.split(" ").map((name) => [name, ""]));

export const blank = () => ({
  source: "grid",
  grid: [["x", "y"]],
  data: "",
  decimal: "",
  set: "cars",
  given: emptyFields("n mean_x mean_y sxx syy sxy"),
  formula: "",
  weights: "",
  options: {},
  at: {},
  answers: {},
});

export const example = () => ({
  ...blank(),
  grid: [["hours", "marks"], ...[2, 4, 5, 4, 7, 9].map((marks, i) => [`${i + 1}`, `${marks}`]), ["", ""]],
  answers: { mean_x: "3.5", sxy: "21.5", b1: "0.814", b0: "2.32" },
});

export const state = { ...blank(), ...kept() };

// A tab's own copy comes first, so that two tabs can hold two problems.
function kept() {
  try {
    return JSON.parse(sessionStorage.getItem(KEY) ?? localStorage.getItem(KEY));
  } catch {
    return null;
  }
}

/** Whether it could be kept: a browser may forbid storage, or have no room. */
export function keep() {
  try {
    for (const store of [sessionStorage, localStorage]) store.setItem(KEY, JSON.stringify(state));
    return true;
  } catch {
    return false;
  }
}

/** Take up another problem. Work that this would lose stays in `earlier`. */
export function replace(next) {
  const { earlier, ...now } = state;
  const isWork = problem() || Object.keys(filledIn(now.answers)).length;
  const isOwn = JSON.stringify(now) !== JSON.stringify(example());
  Object.assign(state, next, { earlier: isWork && isOwn ? now : earlier === next ? undefined : earlier });
}

function gridText() {
  const [names, ...rows] = state.grid;
  const used = names.map((_, j) => j).filter((j) => rows.some((row) => row[j].trim()));
  const last = rows.findLastIndex((row) => row.join("").trim());
  const quoted = (cell) => (cell.includes('"') ? `"${cell.replaceAll('"', '""')}"` : cell);
  const header = names.map((name, j) => name.trim() || `column${j + 1}`);
  const lines = [header, ...rows.slice(0, last + 1)].map((row) => used.map((j) => quoted(row[j])).join("\t"));
  return used.length ? lines.join("\n") : "";
}

/** The problem as the bridge takes it, or null if there is none yet. */
export function problem() {
  const { source, set, decimal, formula, weights } = state;
  const [at, given] = [filledIn(state.at), filledIn(state.given)];
  const options = { ...filledIn(state.options), ...(Object.keys(at).length ? { at } : {}) };
  if (source === "set") return { set, formula, weights, options };
  if (source === "given") return Object.keys(given).length ? { given, options: { ...options, row: undefined } } : null;
  const data = source === "grid" ? gridText() : state.data;
  return data.trim() ? { data, decimal, formula, weights, options } : null;
}

/** The part of a link after its #. It carries the problem, and none of the answers. */
export function toLink() {
  const { set, data, decimal, given = {}, formula, weights, options: { at = {}, ...options } } = problem();
  const numbers = Object.entries(given).map((pair) => pair.join("=")).join(" ");
  const places = Object.entries(at).map(([name, value]) => [`at.${name}`, value]);
  const parts = [...Object.entries({ formula, weights, data: set ?? data, decimal, given: numbers, ...options }), ...places];
  return new URLSearchParams(parts.filter(([, value]) => value)).toString();
}

export function fromLink(fragment) {
  const link = new URLSearchParams(fragment);
  const places = [...link].filter(([key]) => key.startsWith("at.")).map(([key, value]) => [key.slice(3), value]);
  const next = {
    ...blank(),
    formula: link.get("formula") ?? "",
    weights: link.get("weights") ?? "",
    decimal: link.get("decimal") ?? "",
    options: Object.fromEntries([...link].filter(([key]) => OPTIONS.includes(key))),
    at: Object.fromEntries(places),
  };
  const [data, given] = [link.get("data"), link.get("given")];
  if (given) {
    const pairs = given.trim().split(/\s+(?=[^\s=]+=)/).map((pair) => pair.split(/=(.*)/s));
    return { ...next, source: "given", given: Object.fromEntries(pairs.map(([name, value = ""]) => [name, value])) };
  }
  if (!data) return null;
  return Object.hasOwn(vocabulary.sets, data) ? { ...next, source: "set", set: data } : { ...next, source: "data", data };
}
