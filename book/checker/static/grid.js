// A small grid to type data into. Row 0 holds the columns' names.
import { html } from "../elements.js";
import { byId, refill, textBox } from "./page.js";
import { state } from "./state.js";

const [FEWEST_ROWS, MOST_ROWS, MOST_COLUMNS] = [5, 200, 8];
const MOVES = { Enter: 1, ArrowDown: 1, ArrowUp: -1 };

/** `changed` hears of each edit, and `pasted` is handed text that is not for a grid. */
export function startGrid(changed, pasted) {
  function cell(i, j) {
    const label = i ? `Row ${i}, column ${j + 1}` : `Name of column ${j + 1}`;
    const box = textBox({ id: `cell-${i}-${j}`, "aria-label": label }, state.grid[i][j], (typed) => {
      state.grid[i][j] = typed;
      if (i === state.grid.length - 1) byId("grid").append(row(addRow() - 1));
      changed();
    });
    box.addEventListener("keydown", (event) => {
      if (!Object.hasOwn(MOVES, event.key)) return;
      event.preventDefault();
      byId(`cell-${i + MOVES[event.key]}-${j}`)?.select();
      byId(`cell-${i + MOVES[event.key]}-${j}`)?.focus();
    });
    box.addEventListener("paste", (event) => paste(event, i, j));
    return html("td", {}, box);
  }

  function row(i) {
    const number = html("th", { scope: "row" }, i ? `${i}` : "Name");
    return html("tr", {}, number, ...state.grid[i].map((_, j) => cell(i, j)));
  }

  function paste(event, i, j) {
    const text = event.clipboardData.getData("text").replace(/[\r\n]+$/, "");
    const cells = cellsIn(text, i === 0);
    if (cells.length === 1 && cells[0].length === 1) return;
    event.preventDefault();
    const hasNames = cells[0].every((each) => readNumber(each).error);
    const top = hasNames && i <= 1 ? 0 : Math.max(i, 1);
    const isTooLarge = top + cells.length > MOST_ROWS || cells.some((line) => j + line.length > MOST_COLUMNS);
    const hasOwnSeparator = cells[0].length === 1 && /[;"]|[,\s].*,|\S\s+\S|[a-z],|,[a-z]/i.test(cells[0][0]);
    if (isTooLarge || hasOwnSeparator) return pasted(text);
    cells.forEach((line, down) => line.forEach((each, across) => put(top + down, j + across, each.trim())));
    draw();
    changed();
  }

  function draw() {
    while (state.grid.length <= FEWEST_ROWS || state.grid.at(-1).join("")) addRow();
    refill(byId("grid"), state.grid.map((_, i) => row(i)));
    byId("add-column").hidden = state.grid[0].length >= MOST_COLUMNS;
  }

  byId("add-column").addEventListener("click", () => {
    state.formula = byId("formula").value; // or the new column would be guessed to be the response
    addColumn();
    draw();
    byId(`cell-0-${state.grid[0].length - 1}`).focus();
    changed();
  });
  return draw;
}

/** A spreadsheet's cells; or a list on one line, as a textbook gives it, which goes down a column. */
function cellsIn(text, isName) {
  if (/[\t\n]/.test(text)) return text.split(/\r?\n/).map((line) => line.split("\t"));
  const items = text.trim().split(/[,;]?\s+|;/);
  return !isName && items.length > 2 ? items.map((item) => [item]) : [[text]];
}

const addRow = () => state.grid.push(state.grid[0].map(() => ""));
const addColumn = () => state.grid.forEach((cells, i) => cells.push(i ? "" : `x${cells.length}`));

function put(i, j, value) {
  while (state.grid.length <= i) addRow();
  while (state.grid[0].length <= j) addColumn();
  state.grid[i][j] = value;
}
