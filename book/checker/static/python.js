// The page's side of the worker, and the progress bar.
import { byId } from "./page.js";

const NOT_LOADED = "Python could not be loaded. Check your connection and reload: what you typed is kept.";
const FAULT = "stepreg could not work this out. Reload the page to try again: what you typed is kept.";

const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
const waiting = new Map();
let asked = 0;
let stage = "loading";

/** The reply of bridge.respond. Any other failure is put in the same form, against `field`. */
export function ask(request, field) {
  const failure = (message) => ({ error: { field, message } });
  if (stage === "failed") return Promise.resolve(failure(NOT_LOADED));
  return new Promise((resolve) => {
    waiting.set(++asked, (reply) => resolve(reply ?? failure(stage === "failed" ? NOT_LOADED : FAULT)));
    worker.postMessage({ id: asked, request });
    showStage();
  });
}

export const waitingWords = () => (stage === "loading" ? "Waiting for Python to load…" : "Working…");

function showStage() {
  Object.assign(byId("checker").dataset, { python: stage === "ready" && waiting.size ? "busy" : stage });
}

function finishLoading(outcome) {
  stage = outcome;
  byId("progress").hidden = true;
  byId("status").textContent = stage === "ready" ? "Ready" : NOT_LOADED;
  if (stage === "failed") waiting.forEach((resolve) => resolve());
  showStage();
}

worker.onerror = () => finishLoading("failed");
worker.onmessage = ({ data }) => {
  if (data.fault ?? data.failed) console.error(data.fault ?? data.failed);
  if (data.progress) byId("progress").value = Math.max(data.progress, byId("progress").value);
  if (data.ready || data.failed) finishLoading(data.ready ? "ready" : "failed");
  waiting.get(data.id)?.(data.reply);
  waiting.delete(data.id);
  showStage();
};
showStage();
