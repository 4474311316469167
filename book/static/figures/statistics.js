// The few statistics that the figures need while they move. A point is [x, y].
// tests/book/test_figure_numbers.py holds them to the package's answers.

const total = (items, term) => items.reduce((sum, item) => sum + term(item), 0);

export const heightAt = ({ b0, b1 }, x) => b0 + b1 * x;

export function sumOfSquares(points, line) {
  return total(points, ([x, y]) => (y - heightAt(line, x)) ** 2);
}

export function fit(points) {
  const n = points.length;
  const meanX = total(points, ([x]) => x) / n;
  const meanY = total(points, ([, y]) => y) / n;
  const sxx = total(points, ([x]) => (x - meanX) ** 2);
  const syy = total(points, ([, y]) => (y - meanY) ** 2);
  const sxy = total(points, ([x, y]) => (x - meanX) * (y - meanY));
  const line = { b0: meanY - (sxy / sxx) * meanX, b1: sxy / sxx };
  return { ...line, n, meanX, sxx, r: sxy / Math.sqrt(sxx * syy), sse: sumOfSquares(points, line) };
}

/** How one of the points that were fitted bears on the fit. */
export function influence(fitted, [x, y]) {
  const residual = y - heightAt(fitted, x);
  const leverage = 1 / fitted.n + (x - fitted.meanX) ** 2 / fitted.sxx;
  const mse = fitted.sse / (fitted.n - 2);
  return { residual, leverage, cooksD: (residual ** 2 * leverage) / (2 * mse * (1 - leverage) ** 2) };
}

export function meanAndSd(values) {
  const mean = total(values, (value) => value) / values.length;
  return { mean, sd: Math.sqrt(total(values, (value) => (value - mean) ** 2) / (values.length - 1)) };
}

/** A standard normal number, by Box and Muller's method. */
export function normal() {
  return Math.sqrt(-2 * Math.log(1 - Math.random())) * Math.cos(2 * Math.PI * Math.random());
}

/** Points at the given x values, scattered about a line by normal errors. */
export function sample(xs, line, sigma) {
  return xs.map((x) => [x, heightAt(line, x) + sigma * normal()]);
}
