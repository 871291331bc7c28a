"""report.html: one file that needs no network. Its script draws the page from the data inside it."""

import base64
import gzip
import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from importlib.resources import files
from pathlib import Path

import jinja2

from orchestrator.results.compare import compare, contenders, pairs
from orchestrator.results.details import Details
from orchestrator.results.files import encode, write_output
from orchestrator.results.leaderboard import Leaderboard, leaderboard, refusals
from orchestrator.results.model import Results, Scores, Trial
from orchestrator.results.statistics import grouped
from orchestrator.results.stored import StoredRun
from orchestrator.results.summary import summarise

_SCRIPTS = ("dom", "leaderboard", "charts", "grid", "overview", "topology", "transcript", "trial", "main")
_TRIALS_IN_A_CHUNK = 20


def write_report(run: StoredRun, path: Path) -> None:
    write_output(path, render_report(run))


def render_report(run: StoredRun) -> str:
    results = run.results
    board = leaderboard(results)
    chunks = list(_chunks(results.trials))
    script = '"use strict";\n' + "\n".join(_asset(f"{name}.js") for name in _SCRIPTS)
    style = _asset("overview.css") + _asset("trial.css")
    environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined)
    return environment.from_string(_asset("report.html")).render(
        name=results.manifest.name or run.path.resolve().name,
        summary=summarise(results, board),
        # `<` could end the element that holds the data.
        data=json.dumps(_overview(results, board, chunks), separators=(",", ":")).replace("<", "\\u003c"),
        chunks=(_packed(run, chunk) for chunk in chunks),
        script=script,
        style=style,
        policy=f"default-src 'none'; img-src data:; script-src {_hash(script)}; style-src {_hash(style)}",
    )


def _asset(name: str) -> str:
    return (files(__package__) / "page" / name).read_text(encoding="utf-8")


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


def _chunks(trials: Sequence[Trial]) -> Iterator[list[Trial]]:
    """Trials of one task and seed have most of their text in common, so they compress well together."""
    for group in grouped(trials, lambda trial: (trial.task, trial.seed)).values():
        for start in range(0, len(group), _TRIALS_IN_A_CHUNK):
            yield group[start : start + _TRIALS_IN_A_CHUNK]


def _packed(run: StoredRun, trials: Sequence[Trial]) -> str:
    """The browser unpacks a chunk only when one of its trials is opened."""
    details = Details()
    described = [details.describe(trial, run.artefacts(trial)) for trial in trials]
    content = json.dumps({"trials": described, "configs": list(details.configs)}, ensure_ascii=False)
    return base64.b64encode(gzip.compress(encode(content), compresslevel=6, mtime=0)).decode()


def _overview(results: Results, board: Leaderboard, chunks: Sequence[Sequence[Trial]]) -> dict[str, object]:
    return {
        "manifest": json.loads(results.manifest.model_dump_json()),
        "standings": [asdict(standing) for standing in board.standings],
        "uneven": board.uneven,
        "differences": [asdict(pair) for pair in compare(pairs([contenders(results)])).differences],
        "refusals": [asdict(refusal) for refusal in refusals(results)],
        "trials": [
            {**_headline(trial), "chunk": number, "place": place}
            for number, chunk in enumerate(chunks)
            for place, trial in enumerate(chunk)
        ],
    }


def _headline(trial: Trial) -> dict[str, object]:
    return {
        **trial.model_dump(include={"task", "agent", "seed", "repeat", "status", "solved"}),
        **trial.model_dump(include={"category", "difficulty"}),
        **(trial.scores or Scores()).model_dump(include={"testcase", "command", "reasoning"}),
        "damaged": trial.damaged,
        "unsupported": bool(trial.unsupported),
    }
