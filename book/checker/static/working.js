// The working: revealed a step at a time, printed or saved.
import { html } from "../elements.js";
import { byId, option, showError, written } from "./page.js";
import { ask, waitingWords } from "./python.js";
import { problem } from "./state.js";

let parts = [];
let version = 0;
/** Resolves to whether the problem could be read. */
let read;

const request = (action) => ({ action, problem: problem(), find: [byId("find").value].filter(Boolean) });

export function hideWorking() {
  [parts, version] = [[], version + 1];
  byId("working").replaceChildren();
  byId("working-error").textContent = "";
  showButtons();
}

function showButtons() {
  const count = byId("working").children.length;
  byId("next").textContent = count ? "Next step" : "Show the first step";
  byId("next").hidden = byId("all").hidden = count > 0 && count === parts.length;
  byId("hide").hidden = !count;
  byId("count").textContent = count ? `${count} of ${parts.length} shown` : "";
}

async function fetchParts() {
  byId("count").textContent = waitingWords();
  const isRead = await read();
  const asked = version;
  const reply = isRead ? await ask(request("work"), "working") : {};
  if (reply.error) showError(reply.error, true);
  if (asked === version) parts = reply.parts ?? [];
}

async function reveal(more) {
  if (!parts.length) await fetchParts();
  const count = byId("working").children.length;
  const added = parts.slice(count, count + more).map((part) => written(part, "div", { tabindex: -1 }));
  byId("working").append(...added);
  showButtons();
  if (!added.length) return;
  if (byId("next").hidden) added[0].focus({ preventScroll: true });
  if (more === 1) byId("reveal").scrollIntoView({ block: "nearest", behavior: "instant" });
  added[0].scrollIntoView({ block: "nearest" });
}

export async function showHow(name) {
  byId("find").value = name;
  hideWorking();
  byId("next").focus();
  await reveal(1);
}

export function showTargets(topics) {
  const chosen = byId("find").value;
  const quantities = Object.values(topics).flat();
  byId("find").replaceChildren(option("", "The whole solution"), ...quantities.map(({ name, title }) => option(name, title)));
  byId("find").value = quantities.some(({ name }) => name === chosen) ? chosen : "";
}

async function save() {
  if (!(await read())) return;
  const { page, error } = await ask(request("save"), "working");
  if (error) return showError(error, true);
  const href = URL.createObjectURL(new Blob([page], { type: "text/html" }));
  html("a", { href, download: "working.html" }).click();
}

export function startWorking(reader) {
  read = reader;
  byId("next").addEventListener("click", () => reveal(1));
  byId("all").addEventListener("click", () => reveal(Infinity));
  byId("hide").addEventListener("click", () => {
    hideWorking();
    byId("next").focus();
  });
  byId("find").addEventListener("change", hideWorking);
  byId("save").addEventListener("click", save);
  byId("print").addEventListener("click", async () => {
    await reveal(Infinity);
    if (parts.length) print();
  });
}
