// Which exercises are done. It is kept in this browser, and sent nowhere.
import { button, html } from "./elements.js";
import lessons from "./lessons.js";

const KEY = "stepreg-book-done";
let done = stored();

function stored() {
  try {
    return new Set(JSON.parse(localStorage.getItem(KEY)));
  } catch {
    return new Set(); // Storage is blocked, so progress lasts for this page only.
  }
}

function keep(names) {
  done = new Set(names);
  showProgress();
  try {
    localStorage.setItem(KEY, JSON.stringify([...done]));
  } catch {
    // As above.
  }
}

export function recordDone(name) {
  keep([...done, name]);
}

function reset(names, question) {
  if (!confirm(question)) return;
  keep([...done].filter((name) => !names.includes(name)));
  document.querySelector(".progress-table").focus(); // The button that had the focus is gone.
}

/** Each lesson that has exercises, with its link in the contents. */
function contents() {
  return [...document.querySelectorAll(".bd-sidenav a")].flatMap((link) => {
    const title = link.firstChild.textContent;
    const names = lessons[parseInt(title)];
    return names ? [{ link, title, names, count: names.filter((name) => done.has(name)).length }] : [];
  });
}

function showTally({ link, names, count }) {
  link.querySelector(".tally")?.remove();
  const [kind, words] = count === names.length ? ["complete", "✓"] : ["", `${count}/${names.length}`];
  const label = `${count} of ${names.length} exercises done`;
  if (count) link.append(html("span", { class: `tally ${kind}`, role: "img", "aria-label": label }, words));
}

function tableRow({ link, title, names, count }) {
  const bar = html("progress", { max: names.length, value: count, "aria-hidden": true });
  const forget = button("Reset", () => reset(names, `Forget your progress in lesson ${title}?`), "quiet");
  forget.setAttribute("aria-label", `Reset lesson ${title}`);
  const cells = [[html("a", { href: `${link.href}#exercises` }, title)], [bar, `${count} of ${names.length}`], [count ? forget : ""]];
  return html("tr", {}, ...cells.map((content) => html("td", {}, ...content)));
}

function showTable(place, rows) {
  const all = rows.flatMap(({ names }) => names);
  const count = all.filter((name) => done.has(name)).length;
  const header = ["Lesson", "Done"].map((words) => html("th", { scope: "col" }, words));
  place.replaceChildren(
    html("p", {}, `You have done ${count} of the ${all.length} exercises.`),
    html("table", { class: "table wide" }, html("thead", {}, html("tr", {}, ...header, html("td"))), html("tbody", {}, ...rows.map(tableRow))),
    button("Reset all progress", () => reset([...done], "Forget all your progress?")),
  );
}

export function showProgress() {
  const rows = contents();
  rows.forEach(showTally);
  document.querySelectorAll(".progress-table").forEach((place) => showTable(place, rows));
  for (const form of document.querySelectorAll(".exercise")) {
    form.querySelector(".done").textContent = done.has(form.dataset.name) ? "✓ Done" : "";
  }
}

// Another tab may have recorded something, perhaps while this page waited behind the Back button.
for (const change of ["storage", "pageshow"]) {
  addEventListener(change, () => {
    done = stored();
    showProgress();
  });
}
