// Draw samples from a known line, and watch their slopes pile up.
import { button, svg } from "../elements.js";
import { Chart } from "./chart.js";
import { fixed, readout, row, slider, words } from "./controls.js";
import { fit, meanAndSd, sample } from "./statistics.js";

const TRUTH = { b0: 2, b1: 0.5 };
const SLOPES = { name: "Slope of each sample", from: -0.5, to: 1.5, ticks: [-0.5, 0, 0.5, 1, 1.5] };
const BARS = 50;
const BAR_WIDTH = (SLOPES.to - SLOPES.from) / BARS;
const MOST_LINES = 100;

const evenlySpaced = (n, range) => Array.from({ length: n }, (_, i) => 5 + range * (i / (n - 1) - 0.5));

/** The slopes' bars, and over them the normal curve that theory gives, on one scale of counts. */
function histogram(chart, slopes, sd) {
  const edges = Array.from({ length: BARS }, (_, i) => SLOPES.from + i * BAR_WIDTH);
  const counts = edges.map((edge) => slopes.filter((slope) => edge <= slope && slope < edge + BAR_WIDTH).length);
  const peak = (slopes.length * BAR_WIDTH) / (sd * Math.sqrt(2 * Math.PI));
  const tallest = Math.max(...counts, peak, 4);
  const bars = edges.map((edge, i) => {
    const [[x, y], [right, bottom]] = [chart.place([edge, counts[i] / tallest]), chart.place([edge + BAR_WIDTH, 0])];
    return svg("rect", { x, y, width: right - x, height: bottom - y, class: "bar" });
  });
  const curve = Array.from({ length: 81 }, (_, i) => i / 10 - 4).map((z) =>
    chart.place([TRUTH.b1 + z * sd, (peak / tallest) * Math.exp(-(z ** 2) / 2)]),
  );
  return [...bars, slopes.length < 20 ? "" : svg("polyline", { points: curve.join(" "), class: "reference" })];
}

function remarkOn(slopes) {
  const outside = slopes.filter((slope) => slope < SLOPES.from || slope >= SLOPES.to).length;
  return `The true slope is ${TRUTH.b1}.${outside ? ` Slopes beyond the histogram's edges: ${outside}.` : ""}`;
}

export function start(stage) {
  const lines = new Chart(stage, {
    label: "The latest sample, the true line, and the lines fitted to the samples",
    x: { name: "x", from: -0.3, to: 10.3, ticks: [0, 2, 4, 6, 8, 10] },
    y: { name: "y", from: -5, to: 14, ticks: [-5, 0, 5, 10] },
    shape: 0.48,
  });
  const y = { name: "Samples", from: 0, to: 1.05, ticks: [] };
  const pile = new Chart(stage, { label: "Histogram of the samples' slopes", x: SLOPES, y, shape: 0.3 });
  const size = slider("Sample size n", { min: 5, max: 100, step: 5, value: 10 }, restart);
  const sigma = slider("Error SD σ", { min: 0.5, max: 3, step: 0.5, value: 2, decimals: 1 }, restart);
  const range = slider("Range of x", { min: 2, max: 10, step: 1, value: 10 }, restart);
  const result = readout();
  let fits;

  function draw(count) {
    const xs = evenlySpaced(size.value(), range.value());
    const samples = Array.from({ length: count }, () => sample(xs, TRUTH, sigma.value()));
    fits.push(...samples.map(fit));
    show(samples.at(-1), fits.at(-1), fits.map(({ b1 }) => b1));
  }

  function show(points, latest, slopes) {
    const theory = sigma.value() / Math.sqrt(latest.sxx);
    const earlier = fits.slice(-MOST_LINES, -1).map((line) => lines.line(line, "earlier"));
    lines.draw(earlier, lines.line(latest, "fitted"), lines.line(TRUTH, "reference"), points.map((at) => lines.point(at, 3.5)));
    pile.draw(histogram(pile, slopes, theory));
    const { mean, sd } = meanAndSd(slopes);
    const numbers = {
      Samples: slopes.length,
      "Latest slope": fixed(latest.b1, 3),
      "Mean of slopes": fixed(mean, 3),
      "SD of slopes": slopes.length > 1 ? fixed(sd, 3) : "–",
      "Theory, σ/√Sxx": fixed(theory, 3),
    };
    result.show(numbers, remarkOn(slopes));
  }

  function restart() {
    fits = [];
    draw(1);
  }

  stage.append(
    words("The dashed line is the truth, y = 2 + 0.5x. Each sample gives a solid line of its own. Moving a slider starts again."),
    lines.node,
    pile.node,
    row(button("Draw a sample", () => draw(1), "primary"), button("Draw 100", () => draw(100)), button("Start again", restart)),
    result.node,
    ...[size, sigma, range].map(({ node }) => node),
  );
  restart();
}
