"""`sgen reproduce`: the papers' figures, recomputed and judged."""

import argparse
import sys
from collections.abc import Iterator
from itertools import islice
from operator import call
from pathlib import Path

import orjson

from ..notation import format_number
from ..papers import Figure, Outcome, Plan, collections, figures, find
from ..papers.report import Results, markdown_table
from ..papers.summary import as_json, rows
from ..workers import cores, map_in_order, worker_count
from . import Commands
from ._report_folder import REPORT, ReportFolder


def add_command(commands: Commands) -> None:
    parser = commands.add_parser("reproduce")
    parser.add_argument(
        "figures",
        nargs="*",
        metavar="FIGURE",
        help="an id such as noisy-4, or a collection such as noisy; by default, all",
    )
    parser.add_argument("--list", action="store_true", help="list the figures and stop")
    parser.add_argument("--full", action="store_true", help="larger samples and wider ranges")
    parser.add_argument("--seed", type=int, default=1, help="fixes every random number (default 1)")
    parser.add_argument("--workers", type=int, help="threads; by default one for each core")
    parser.add_argument("--json", action="store_true", help="print the results as JSON")
    parser.add_argument(
        "-o", "--output", type=Path, metavar="DIR", help=f"write {REPORT} and each figure's CSV"
    )
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    chosen = _chosen(options.figures)
    if options.list:
        print(_listing(chosen, options.json))
        return
    workers = worker_count(options.workers)
    plans = [figure.plan(options.seed, options.full) for figure in chosen]
    folder = options.output and ReportFolder(options.output, chosen, _command(options))
    if options.full:
        print(_forecast(plans, min(workers, cores())), file=sys.stderr, flush=True)
    results: list[tuple[Figure, Outcome]] = []
    try:
        for result in _recompute(chosen, plans, workers):
            results.append(result)
            if folder:
                folder.save(results)
    finally:  # an interruption still tells of the figures that were finished
        if results:
            print(_summary(results, options.json))
        if folder and folder.written:
            print(folder.describe(), file=sys.stderr)


def _command(options: argparse.Namespace) -> str:
    words = ["sgen reproduce", *options.figures, f"--seed {options.seed}"]
    return " ".join(words + ["--full"] * options.full)


def _summary(results: Results, json: bool) -> str:
    if json:
        return orjson.dumps([as_json(*result) for result in results]).decode()
    return _details(*results[0]) if len(results) == 1 else markdown_table(results)


def _chosen(names: list[str]) -> list[Figure]:
    groups = {collection.name: collection.figures for collection in collections()}
    named = [figure for name in names for figure in groups.get(name) or [find(name)]]
    return list({figure.id: figure for figure in named or figures().values()}.values())


def _listing(chosen: list[Figure], json: bool) -> str:
    if json:
        return orjson.dumps([{"id": f.id, "title": f.title} for f in chosen]).decode()
    width = max(len(figure.id) for figure in chosen)
    return "\n".join(f"{figure.id:{width}}  {figure.title}" for figure in chosen)


def _forecast(plans: list[Plan], workers: int) -> str:
    steps = format_number(sum(plan.steps for plan in plans), 2)
    seconds = max(1, round(sum(plan.seconds for plan in plans) / workers))
    time = f"{seconds} s" if seconds < 120 else f"{round(seconds / 60)} minutes"
    return f"Expect about {time} on {workers} core{'s' * (workers > 1)}, for {steps} steps."


def _recompute(
    chosen: list[Figure], plans: list[Plan], workers: int
) -> Iterator[tuple[Figure, Outcome]]:
    """All the tasks share one pool, so that no core idles at the end of a figure."""
    from tqdm import tqdm

    results = map_in_order(call, [task for plan in plans for task in plan.tasks], workers)
    shape = "{desc:22} {percentage:3.0f}% {bar} {elapsed}<{remaining}"
    # One task a unit would run far ahead of the clock, so each figure counts by its cost.
    total = sum(plan.seconds for plan in plans) * (1 + 1e-9)
    with tqdm(total=total, bar_format=shape, leave=False, disable=None) as bar:
        for number, (figure, plan) in enumerate(zip(chosen, plans, strict=True), 1):
            bar.set_description_str(figure.id)
            own = []
            for result in islice(results, len(plan.tasks)):
                own.append(result)
                bar.update(plan.seconds / len(plan.tasks))
            outcome = plan.reduce(own)
            if bar.disable:
                print(f"[{number}/{len(plans)}] {figure.id}: {outcome.verdict}", file=sys.stderr)
            yield figure, outcome


def _details(figure: Figure, outcome: Outcome) -> str:
    lines = [f"{figure.id}: {figure.title}", f"Claim: {figure.claim}"]
    lines += [f"The paper: {figure.paper}."] if figure.paper else []
    for (name, measured, theory, claimed, finding), measurement in zip(
        rows(outcome), outcome.measurements, strict=True
    ):
        line = f"  {name}: {measured}"
        line += "" if measurement.theory is None else f"; theory {theory}"
        lines.append(line + (f"; claimed {claimed}: {finding}" if measurement.claim else ""))
    lines += [f"Verdict: {outcome.verdict}.", *outcome.findings]
    return "\n".join(lines + [f"- {remark}" for remark in figure.remarks])
