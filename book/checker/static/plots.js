// Draws the plots whose points and lines Python has worked out.
import { html, svg } from "../elements.js";
import { Chart } from "../figures/chart.js";
import { byId } from "./page.js";

/** Each group's marker is a regular polygon: its number of sides, and how far it is turned. */
const SHAPES = [[16, 0], [3, 0], [4, 0.5], [4, 0], [3, 0.5]];

function marker([x, y], group, radius) {
  const [sides, turn] = SHAPES[group % SHAPES.length];
  const reach = radius * (1 + 1.2 / sides);
  const angles = Array.from({ length: sides }, (_, i) => (2 * Math.PI * (i + turn)) / sides);
  const corners = angles.map((angle) => [x + reach * Math.sin(angle), y - reach * Math.cos(angle)]);
  return svg("polygon", { points: corners.join(" "), class: `dot group-${group % SHAPES.length}` });
}

function draw(stage, { points, lines, groups, caption, ...axes }) {
  const chart = new Chart(stage, { ...axes, shape: 0.58 });
  const radius = points.flat().length > 100 ? 2.2 : 4;
  const kind = (group) => (lines.length > 1 ? `through group-${group % SHAPES.length}` : "through");
  chart.draw(
    points.flatMap((own, group) => own.map((at) => marker(chart.place(at), group, radius))),
    lines.map((line, group) => svg("polyline", { points: line.map((at) => chart.place(at)).join(" "), class: kind(group) })),
  );
  chart.node.setAttribute("role", "img");
  const key = groups.map((name, group) => html("span", { class: "key" }, svg("svg", { width: 14, height: 12 }, marker([6, 7], group, 4)), name));
  stage.append(chart.node, html("p", { class: "hint" }, ...key, caption));
}

export function showPlots(plots = []) {
  const stages = plots.map(() => html("div", { class: "interactive" }));
  byId("plots").replaceChildren(...stages);
  plots.forEach((plot, i) => draw(stages[i], plot));
}
