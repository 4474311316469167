// Guess the correlation of a cloud of points.
import { button } from "../elements.js";
import { Chart } from "./chart.js";
import { fixed, readout, row, slider, words } from "./controls.js";
import { fit, meanAndSd, normal, sample } from "./statistics.js";

const SIZE = 40;
const EDGE = 3;
const axis = (name) => ({ name, from: -EDGE - 0.2, to: EDGE + 0.2, ticks: [-2, 0, 2] });

/** A cloud from a population of any correlation, with every point in view. */
function newCloud() {
  const rho = 1.96 * Math.random() - 0.98;
  const points = sample(Array.from({ length: SIZE }, normal), { b0: 0, b1: rho }, Math.sqrt(1 - rho ** 2));
  return points.flat().every((value) => Math.abs(value) < EDGE) ? points : newCloud();
}

function remarkOn(guess, r) {
  if (Math.abs(guess - r) <= 0.1) return "Close: within 0.1.";
  if (guess * r < 0) return `The sign is the other way: the cloud ${r > 0 ? "rises" : "falls"} to the right.`;
  return `The association is ${Math.abs(r) > Math.abs(guess) ? "stronger" : "weaker"} than you guessed.`;
}

export function start(stage) {
  const chart = new Chart(stage, { label: `Scatterplot of ${SIZE} simulated points`, x: axis("x"), y: axis("y"), shape: 0.7 });
  const guess = slider("Your guess at r", { min: -1, max: 1, step: 0.05, value: 0, decimals: 2 });
  const result = readout();
  const next = button("", () => (isRevealed ? deal() : reveal()), "primary");
  const misses = [];
  let points, isRevealed;

  function deal() {
    [points, isRevealed, next.textContent] = [newCloud(), false, "Show r"];
    chart.draw(points.map((at) => chart.point(at, 4)));
    const alike = points.filter(([x, y]) => x * y > 0).length;
    result.show({ "Your guess": "?", "True r": "?" }, `${alike} of the ${SIZE} points lie to the upper right or lower left of (0, 0).`);
  }

  function reveal() {
    const { r } = fit(points);
    [isRevealed, next.textContent] = [true, "Another cloud"];
    misses.push(Math.abs(guess.value() - r));
    const average = { Clouds: misses.length, "Average miss": fixed(meanAndSd(misses).mean) };
    result.show({ "Your guess": fixed(guess.value()), "True r": fixed(r), ...average }, remarkOn(guess.value(), r));
  }

  stage.append(words("Set the slider to your guess at the correlation, then show r."), chart.node, guess.node, row(next), result.node);
  deal();
}
