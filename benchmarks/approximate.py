"""Approximate counts: their error bars, their speed and their plot. Run as `python -m benchmarks.approximate`."""

import argparse
import math
import time
from itertools import cycle, islice
from statistics import mean, stdev, variance

from benchmarks.harness import check, print_table
from services.core.checkpoint import carry_on
from services.kinds.in_memory import solve_in_memory
from services.kinds.queens.approximate import KIND
from services.queens.monte_carlo.approximation import run_estimate, run_seconds, run_variance
from tests.published import ESTIMATED_SOLUTIONS, SOLUTIONS

KNOWN = SOLUTIONS | ESTIMATED_SOLUTIONS
ALPHA = 1.94
BLUE, ORANGE, GREY = "#0072b2", "#d55e00", "#666666"


def approximate(n, relative_error, seed):
    return solve_in_memory(KIND, {"n": n, "relative_error": relative_error, "seed": seed}).result


def ratio_to(result, truth):
    return 10 ** (result["log10_count"] - math.log10(truth))


def errors_off(result, truth):
    """Return how far the estimate is from the truth, in the standard errors that it reports."""
    return (1 - 1 / ratio_to(result, truth)) / result["relative_error"]


def calibration(options):
    """Many jobs from n=8 to 27, each with its own seed, against the exact counts."""
    sizes = list(islice(cycle(range(8, 28)), options.jobs))
    rows = []
    for index, asked in enumerate(options.error or [0.05, 0.01]):
        results = [approximate(n, asked, seed) for seed, n in enumerate(sizes, options.seed + index * len(sizes))]
        scores = [errors_off(result, SOLUTIONS[n]) for result, n in zip(results, sizes, strict=True)]
        within = [f"{mean(abs(score) <= errors for score in scores):.1%}" for errors in (1, 2, 3)]
        reached = mean(result["relative_error"] <= asked for result in results)
        effective = min(result["effective_runs"] / result["runs"] for result in results)
        rows.append((asked, len(sizes), mean(scores), stdev(scores), *within, f"{reached:.1%}", f"{effective:.0%}"))
    headings = ["Asked", "Jobs", "Mean", "Spread", "Within 1", "Within 2", "Within 3", "Reached", "Least effective"]
    print_table(headings, rows)
    for _, jobs, centre, spread, *_ in rows:
        allowed = 0.1 + 3 / math.sqrt(jobs)
        check(abs(centre) < allowed and abs(spread - 1) < allowed, "the errors are not the size that is reported")


def runs(options):
    """The variance and the CPU time of one run, beside the figures from which a job is planned."""
    rows = []
    for n in options.n or (6, 12, 30, 100, 300):
        began = time.process_time()
        estimates = [run_estimate(n, options.seed, number, carry_on) for number in range(options.runs)]
        seconds = (time.process_time() - began) / options.runs
        relative_variance = float(variance(estimates) / mean(estimates) ** 2)
        rows.append((n, relative_variance, run_variance(n), seconds, run_seconds(n)))
    print_table(["n", "Variance", "Planned", "CPU s", "Planned"], rows)


def published(options):
    """One job of each size, against the exact count or the published estimate."""
    (asked,) = options.error or [0.003]
    print_jobs([(n, asked) for n in options.n or ESTIMATED_SOLUTIONS], options.seed)


def speed(options):
    """The CPU time of 1% at n=100 and of 5% at n=1,000."""
    print_jobs([(30, 0.01), (100, 0.01), (1000, 0.05)], options.seed)


def print_jobs(requests, seed):
    rows, scores = [], []
    for n, asked in requests:
        began = time.process_time()
        result = approximate(n, asked, seed)
        seconds, beside_known = time.process_time() - began, ("", "")
        if n in KNOWN:
            scores.append(errors_off(result, KNOWN[n]))
            beside_known = f"{KNOWN[n]:.5g}", f"{scores[-1]:+.1f}"
        reached = f"{result['relative_error']:.3%}"
        rows.append((n, f"{asked:.2%}", reached, result["runs"], result["count_text"], *beside_known, seconds))
    print_table(["n", "Asked", "Reached", "Runs", "Estimate", "Known", "Errors off", "CPU s"], rows)
    check(all(abs(score) < 4 for score in scores), "an estimate is far from the known figure")


def chart(options):
    """Draw the estimates against the exact counts, and against the asymptotic form."""
    from matplotlib.figure import Figure

    exact = range(8, 28)
    results = {n: approximate(n, 0.01, options.seed) for n in (*exact, *ESTIMATED_SOLUTIONS)}
    results |= {n: approximate(n, 0.05, options.seed) for n in (70, 150, 200, 300, 500, 700, 1000)}
    figure = Figure(figsize=(9, 3.8), layout="constrained")
    left, right = figure.subplots(ncols=2)

    percent_off = [100 * (ratio_to(results[n], SOLUTIONS[n]) - 1) for n in exact]
    errors = [100 * results[n]["relative_error"] for n in exact]
    left.axhline(0, color=GREY, linewidth=1)
    left.errorbar(exact, percent_off, errors, fmt="o", color=BLUE, markersize=4, capsize=2)
    left.set(title="Against the exact counts", xlabel="n", xticks=exact[::2])
    left.set_ylabel("Estimate above the exact count, %\n(bars are one standard error)")

    def implied_alphas(log10_counts):
        return list(log10_counts), [math.log(n) - log10 * math.log(10) / n for n, log10 in log10_counts.items()]

    right.axhline(ALPHA, color=GREY, linewidth=1, linestyle="--", label=f"The limit, about {ALPHA}")
    for label, colour, sizes in ("Exact", GREY, exact), ("Zhang and Ma", ORANGE, ESTIMATED_SOLUTIONS):
        points = implied_alphas({n: math.log10(KNOWN[n]) for n in sizes})
        right.plot(*points, "o", color=colour, fillstyle="none", markersize=7, label=label)
    points = implied_alphas({n: result["log10_count"] for n, result in results.items()})
    right.plot(*points, "o", color=BLUE, markersize=3, label="Bezzel's estimates")
    right.set(title="Against the asymptotic form", xlabel="n", xscale="log")
    right.set_ylabel(r"The $\alpha$ for which $Q(n) = (n / e^\alpha)^n$")
    right.legend(frameon=False, loc="lower right")
    for axes in left, right:
        axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(options.output, metadata={"Date": None})


PARTS = {part.__name__: part for part in (calibration, runs, published, speed, chart)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=PARTS, help=" ".join(f"{name}: {PARTS[name].__doc__}" for name in PARTS))
    parser.add_argument("--n", type=int, nargs="+", help="the sizes for `runs` and `published`")
    parser.add_argument("--error", type=float, nargs="+", help="the relative errors to ask for")
    parser.add_argument("--jobs", type=int, default=200, help="for each error of `calibration`")
    parser.add_argument("--runs", type=int, default=400, help="for each size of `runs`")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--output", default="docs/approximate.svg", help="where to draw the chart")
    options = parser.parse_args()
    solve_in_memory(KIND, KIND.examples[0])
    PARTS[options.part](options)


if __name__ == "__main__":
    main()
