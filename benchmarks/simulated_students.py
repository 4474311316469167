"""Homework problems, and students who work them by hand. Nothing here comes from stepreg.

A student writes down each step, rounded by their own habit, and carries on from what they wrote.
They also round things that the checker has no name for, such as √Sxx and each squared deviation.
"""

import math
import random
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal

from scipy import stats

METHODS = ("deviations", "sums", "means", "correlation")

#: Mean, standard deviation and decimal places.
KINDS_OF_X = [
    (5, 3, 0), (6, 2, 1), (40, 12, 0), (170, 9, 0), (0.6, 0.2, 2), (0, 4, 1), (900, 300, 0),
    (2005, 8, 0),
]  # fmt: skip


@dataclass
class Problem:
    x: list[float]
    y: list[float]
    at: float
    row: int  # counted from 1


def draw_problem(rng: random.Random) -> Problem:
    """5 to 40 rows. One x in eight is a year, and r runs from about 0.2 to 0.99, of either sign."""
    n = rng.choice([5, 6, 7, 8, 10, 12, 15, 20, 30, 40])
    centre, spread, places = rng.choice(KINDS_OF_X)
    x = [round(rng.gauss(centre, spread), places) for _ in range(n + 1)]
    r, size = rng.choice([-1, 1]) * rng.uniform(0.2, 0.99), 10 ** rng.uniform(-0.5, 2.5)
    level, y_places = size * rng.uniform(0, 8), max(0, 1 - math.floor(math.log10(size)))
    noise = [rng.gauss(0, math.sqrt(1 - r * r)) for _ in x]
    y = [level + size * (r * (a - centre) / spread + e) for a, e in zip(x, noise, strict=True)]
    problem = Problem(x[:n], [round(b, y_places) for b in y[:n]], x[n], rng.randint(1, n))
    return problem if len(set(problem.x)) > 3 and len(set(problem.y)) > 3 else draw_problem(rng)


def dot(one: list[float], other: list[float]) -> float:
    return sum(a * b for a, b in zip(one, other, strict=True))


def to_figures(value: float, figures: int) -> Decimal:
    number = Decimal(f"{value:.13g}")
    return number.quantize(Decimal(1).scaleb(number.adjusted() + 1 - figures), ROUND_HALF_UP)


class Student:
    """`figures` gives the figures for each step in turn. `page` holds what was written down."""

    def __init__(self, problem: Problem, figures, method: str, mistake: str = "") -> None:
        self.problem, self.figures, self.method, self.mistake = problem, figures, method, mistake
        self.page: dict[str, str] = {}
        self.went_wrong_at = ""
        self.n, self.df = len(problem.x), len(problem.x) - 2
        try:
            self.sums()
            self.line()
            self.fit()
            self.tests()
            self.prediction()
            self.observation()
        except (ValueError, ArithmeticError):
            pass  # The calculator says "error", and the student stops.

    def jot(self, value: float) -> float:
        return float(to_figures(value, self.figures()))

    def write(self, name: str, right: float, **wrong) -> float:
        """Write down one step. Each keyword is a mistake that can be made in it."""
        way = None if self.went_wrong_at else wrong.get(self.mistake.replace("-", "_"))
        self.went_wrong_at = name if way else self.went_wrong_at
        self.page[name] = f"{to_figures(way() if way else right, self.figures()):f}"
        setattr(self, name, float(self.page[name]))
        return float(self.page[name])

    def sums(self) -> None:
        x, y, n = self.problem.x, self.problem.y, self.n
        mx, my = self.write("mean_x", sum(x) / n), self.write("mean_y", sum(y) / n)
        self.xx, self.yy, self.xy = (dot(a, b) for a, b in ((x, x), (y, y), (x, y)))
        if self.method == "sums":
            sxx, syy = self.xx - sum(x) ** 2 / n, self.yy - sum(y) ** 2 / n
            sxy = self.xy - sum(x) * sum(y) / n
        elif self.method == "means":
            sxx, syy, sxy = self.xx - n * mx**2, self.yy - n * my**2, self.xy - n * mx * my
        else:
            sxx, syy = sum(self.jot((a - mx) ** 2) for a in x), sum((b - my) ** 2 for b in y)
            sxy = sum(self.jot((a - mx) * (b - my)) for a, b in zip(x, y, strict=True))
        self.write("sxx", sxx, sxx_missing_n=lambda: self.xx - mx**2)
        self.write("syy", syy)
        self.write("sxy", sxy)

    def line(self) -> None:
        x, y, n, mx, my = self.problem.x, self.problem.y, self.n, self.mean_x, self.mean_y
        sxx, syy, sxy = self.sxx, self.syy, self.sxy
        sx = self.write("sd_x", math.sqrt(sxx / (n - 1)), sd_over_n=lambda: math.sqrt(sxx / n))
        sy = self.write("sd_y", math.sqrt(syy / (n - 1)))
        cov = self.write(
            "cov",
            sxy / (n - 1),
            cov_over_n=lambda: sxy / n,
            cov_undivided=lambda: sxy,
            cov_uncentred=lambda: self.xy / (n - 1),
        )
        usual = cov / (sx * sy) if self.method == "correlation" else sxy / math.sqrt(sxx * syy)
        r = self.write(
            "r",
            usual,
            r_no_root=lambda: sxy / (sxx * syy),
            r_over_variances=lambda: cov / (sx**2 * sy**2),
            r_mixed_divisors=lambda: cov / math.sqrt(sxx / n * syy / n),
            r_sign_lost=lambda: abs(usual),
        )
        b1 = self.write(
            "b1",
            r * sy / sx if self.method == "correlation" else sxy / sxx,
            slope_x_on_y=lambda: sxy / syy,
            slope_reciprocal=lambda: sxx / sxy,
            slope_is_r=lambda: r,
            slope_variance_ratio=lambda: r * sy**2 / sx**2,
            slope_mixed_divisors=lambda: cov / (sxx / n),
            slope_through_origin=lambda: self.xy / self.xx,
            slope_two_points=lambda: (y[-1] - y[0]) / (x[-1] - x[0]),
        )
        self.write(
            "b0",
            my - b1 * mx,
            intercept_plus=lambda: my + b1 * mx,
            intercept_means_swapped=lambda: mx - b1 * my,
        )

    def fit(self) -> None:
        pairs, n = list(zip(self.problem.x, self.problem.y, strict=True)), self.n
        errors = [b - self.jot(self.b0 + self.b1 * a) for a, b in pairs]
        sst = self.write("sst", self.syy, sst_uncentred=lambda: self.yy)
        explained = self.jot(self.b1 * self.sxy)
        ways = {"deviations": dot(errors, errors), "correlation": (1 - self.r**2) * sst}
        sse = self.write(
            "sse",
            ways.get(self.method, sst - explained),
            sse_absolute=lambda: sum(map(abs, errors)),
            sse_ssr_swapped=lambda: explained,
        )
        ways = {"deviations": 1 - sse / sst, "correlation": self.r**2}
        self.write(
            "r_squared",
            ways.get(self.method, explained / sst),
            r2_unexplained=lambda: sse / sst,
            r2_is_r=lambda: self.r,
            r2_negative=lambda: self.r * abs(self.r),
            r2_over_sse=lambda: explained / sse,
        )
        self.write(
            "adj_r_squared",
            1 - (1 - self.r_squared) * (n - 1) / (n - 2),
            adj_r2_inverted=lambda: 1 - (1 - self.r_squared) * (n - 2) / (n - 1),
        )
        mse = self.write("mse", sse / (n - 2), mse_wrong_df=lambda: sse / n)
        self.write("s", math.sqrt(mse), s_no_root=lambda: mse)
        self.explained = explained

    def tests(self) -> None:
        s, b1, df = self.s, self.b1, self.df
        se = self.write(
            "se_b1",
            s / self.jot(math.sqrt(self.sxx)),
            se_no_root_sxx=lambda: s / self.sxx,
            se_is_variance=lambda: self.mse / self.sxx,
            se_of_a_mean=lambda: s / math.sqrt(self.n),
            se_over_sx=lambda: s / self.sd_x,
        )
        t = self.write("t_b1", b1 / se, t_over_s=lambda: b1 / s)
        tail = stats.t.sf(abs(t), df)
        normal = math.erfc(abs(t) / math.sqrt(2))
        self.write("p_b1", 2 * tail, p_one_tail=lambda: tail, p_from_normal=lambda: normal)
        self.write(
            "f",
            self.explained / self.mse,
            f_no_df=lambda: self.explained / self.sse,
            f_is_t=lambda: t,
        )
        star = self.write(
            "t_critical",
            round(stats.t.isf(0.025, df), 3),
            ci_uses_z=lambda: 1.96,
            ci_one_tail=lambda: round(stats.t.isf(0.05, df), 3),
            df_one_sample=lambda: round(stats.t.isf(0.025, df + 1), 3),
        )
        margin = self.write(
            "b1_margin", star * se, ci_no_multiplier=lambda: se, ci_uses_observed_t=lambda: abs(b1)
        )
        self.write("b1_lower", b1 - margin)
        self.write("b1_upper", b1 + margin)

    def prediction(self) -> None:
        at, s, b0, b1 = self.problem.at, self.s, self.b0, self.b1
        centre = self.write(
            "prediction",
            b0 + b1 * at,
            coefs_swapped=lambda: b1 + b0 * at,
            predict_no_intercept=lambda: b1 * at,
        )
        h = self.jot(1 / self.n + (at - self.mean_x) ** 2 / self.sxx)
        se_mean = self.write(
            "se_mean",
            s * math.sqrt(h),
            ci_is_pi=lambda: s * math.sqrt(1 + h),
            interval_no_distance=lambda: s / math.sqrt(self.n),
        )
        se_new = self.write(
            "se_prediction",
            s * math.sqrt(1 + h),
            pi_is_ci=lambda: s * math.sqrt(h),
            pi_adds_sds=lambda: s * (1 + math.sqrt(h)),
        )
        self.write("mean_lower", centre - self.jot(self.t_critical * se_mean))
        self.write("prediction_upper", centre + self.jot(self.t_critical * se_new))

    def observation(self) -> None:
        x, y = self.problem.x[self.problem.row - 1], self.problem.y[self.problem.row - 1]
        fitted, s = self.write("fitted", self.b0 + self.b1 * x), self.s
        e = self.write(
            "residual",
            y - fitted,
            resid_reversed=lambda: fitted - y,
            resid_from_mean=lambda: y - self.mean_y,
            resid_is_fitted=lambda: fitted,
            resid_absolute=lambda: abs(y - fitted),
        )
        h = self.write(
            "leverage",
            1 / self.n + (x - self.mean_x) ** 2 / self.sxx,
            leverage_no_base=lambda: (x - self.mean_x) ** 2 / self.sxx,
            leverage_from_y=lambda: 1 / self.n + (y - self.mean_y) ** 2 / self.syy,
        )
        u = self.write(
            "standardized",
            e / (s * math.sqrt(1 - h)),
            std_resid_no_leverage=lambda: e / s,
            std_resid_no_root=lambda: e / (s * (1 - h)),
        )
        self.write(
            "cooks_d",
            u**2 * h / (2 * (1 - h)),
            cook_wrong_count=lambda: u**2 * h / (1 - h),
            cook_no_square=lambda: e**2 * h / (2 * self.mse * (1 - h)),
        )
        self.write(
            "studentized",
            u * math.sqrt((self.df - 1) / (self.df - u**2)),
            internal_for_external=lambda: u,
        )


MISTAKES = [
    "sxx-missing-n",
    "sd-over-n",
    "cov-over-n",
    "cov-undivided",
    "cov-uncentred",
    "r-no-root",
    "r-over-variances",
    "r-mixed-divisors",
    "r-sign-lost",
    "slope-x-on-y",
    "slope-reciprocal",
    "slope-is-r",
    "slope-variance-ratio",
    "slope-mixed-divisors",
    "slope-through-origin",
    "slope-two-points",
    "intercept-plus",
    "intercept-means-swapped",
    "sst-uncentred",
    "sse-absolute",
    "sse-ssr-swapped",
    "r2-unexplained",
    "r2-is-r",
    "r2-negative",
    "r2-over-sse",
    "adj-r2-inverted",
    "mse-wrong-df",
    "s-no-root",
    "se-no-root-sxx",
    "se-is-variance",
    "se-of-a-mean",
    "se-over-sx",
    "t-over-s",
    "p-one-tail",
    "p-from-normal",
    "f-no-df",
    "f-is-t",
    "ci-uses-z",
    "ci-one-tail",
    "df-one-sample",
    "ci-no-multiplier",
    "ci-uses-observed-t",
    "coefs-swapped",
    "predict-no-intercept",
    "ci-is-pi",
    "interval-no-distance",
    "pi-is-ci",
    "pi-adds-sds",
    "resid-reversed",
    "resid-from-mean",
    "resid-is-fitted",
    "resid-absolute",
    "leverage-no-base",
    "leverage-from-y",
    "std-resid-no-leverage",
    "std-resid-no-root",
    "cook-wrong-count",
    "cook-no-square",
    "internal-for-external",
]
