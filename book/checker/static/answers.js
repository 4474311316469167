// The reader's answers, and the verdict beside each.
import { button, html } from "../elements.js";
import { all, byId, field, filledIn, refill, showError, textBox } from "./page.js";
import { ask, waitingWords } from "./python.js";
import { keep, problem, state } from "./state.js";
import { showHow } from "./working.js";

const SIGNS = { right: "✓", rounding: "✓", follows: "→", imprecise: "≈", mistake: "✗", wrong: "✗", unreadable: "?" };
const HINT = "Fill in only what you have worked out. The more steps you give, the better it can find a slip.";
const TOO_LITTLE = "Nothing follows from these numbers yet. Give more of them, or a value to predict at.";
/** With no more fields than this, none is folded away. */
const FEW = 14;

let shown = "";
/** Counts the changes, so that a verdict on something that has since changed is dropped. */
let version = 0;

export function clearVerdicts(fields = all("#answers .field")) {
  version += 1;
  byId("score").textContent = byId("answers-error").textContent = "";
  for (const each of fields) {
    delete each.dataset.verdict;
    each.lastChild.replaceChildren();
  }
}

function answerField(quantity) {
  const { name } = quantity;
  const remark = html("p", { class: "remark", id: `verdict-${name}` });
  const node = field(`answer-${name}`, quantity, state.answers[name] ?? "", (typed) => {
    state.answers[name] = typed;
    keep();
    // A later answer that followed from this one may no longer do so.
    clearVerdicts([node, ...all("[data-verdict=follows]")]);
  }, remark);
  node.dataset.name = name;
  return node;
}

/** With `afresh`, the fields are filled in again even if they are the same ones. */
export function showFields(topics, afresh = false) {
  const isGiven = state.source === "given";
  const layout = JSON.stringify([topics, isGiven]);
  if (layout === shown && !afresh) return;
  shown = layout;
  const first = Object.keys(topics).find((topic) => topics[topic].length);
  const areFew = Object.values(topics).flat().length <= FEW;
  for (const section of all("[data-topic]")) {
    const { topic, needs } = section.dataset;
    const quantities = topics[topic];
    refill(section.querySelector(".fields"), quantities.map(answerField));
    section.hidden = !quantities.length && (!needs || (needs === "row" && isGiven));
    const isInUse = section.matches(":focus-within") || quantities.some(({ name }) => state.answers[name]);
    section.open = isInUse || topic === first || (areFew && quantities.length > 0) || Boolean(problem()?.options[needs]);
  }
  byId("which-row").hidden = isGiven;
  byId("answers-hint").textContent = first ? HINT : TOO_LITTLE;
}

export function showPlaces(predictors, changed) {
  const place = (name, j) => {
    const typed = Object.hasOwn(state.at, name) ? state.at[name] : "";
    const box = textBox({ id: `at-${j}`, "aria-describedby": "at-error" }, typed, (value) => {
      state.at = { ...state.at, [name]: value };
      changed();
    });
    return html("label", { class: "option" }, `Predict at ${name} =`, box);
  };
  refill(byId("at"), predictors.map(place));
}

function showVerdict({ name, verdict, feedback }) {
  const node = byId(`answer-${name}`).parentNode;
  node.dataset.verdict = verdict;
  node.closest("details").open = true;
  const help = SIGNS[verdict] === "✓" || verdict === "unreadable" ? [] : [button("Show me how", () => showHow(name), "quiet")];
  node.lastChild.replaceChildren(html("b", { "aria-hidden": true }, SIGNS[verdict]), html("span", {}, feedback, " ", ...help));
}

function score(marks) {
  const right = marks.filter(({ verdict }) => SIGNS[verdict] === "✓").length;
  if (right < marks.length) return `${right} of ${marks.length} right so far.`;
  return marks.length === 1 ? "✓ That is right." : `✓ All ${right} are right.`;
}

/** `read` resolves to whether the problem could be read. */
export async function check(read) {
  byId("score").textContent = waitingWords();
  const isRead = await read();
  byId("score").textContent = "";
  if (!isRead) return;
  clearVerdicts();
  const typed = all("#answers .field").map(({ dataset: { name } }) => [name, state.answers[name] ?? ""]);
  const answers = filledIn(Object.fromEntries(typed));
  if (!Object.keys(answers).length) return showError({ field: "answers", message: "Type at least one answer first." });
  const asked = version;
  byId("score").textContent = waitingWords();
  const reply = await ask({ action: "check", problem: problem(), answers }, "answers");
  if (asked !== version) return;
  byId("score").textContent = reply.error ? "" : score(reply.answers);
  if (reply.error) return showError(reply.error, true);
  reply.answers.forEach(showVerdict);
  const first = reply.answers.find(({ verdict }) => SIGNS[verdict] !== "✓");
  if (first) byId(`verdict-${first.name}`).scrollIntoView({ block: "center" });
}
