"""A run as tables of text, which the terminal, Markdown and the page without scripts all show."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from orchestrator.results import notices
from orchestrator.results.compare import Comparison, Difference
from orchestrator.results.leaderboard import TESTCASE, Leaderboard, Standing, leaderboard, refusals
from orchestrator.results.model import Results, Trial
from orchestrator.results.statistics import Estimate, grouped, mean
from orchestrator.results.text import ABSENT, number, score

Columns = Mapping[str, Callable[[Standing], object]]


@dataclass(frozen=True)
class Table:
    title: str
    header: list[str]
    rows: list[list[str]]
    labels: int = 1
    """How many of the first columns hold words. The rest hold figures."""


@dataclass(frozen=True)
class Summary:
    """The tables that have rows, the leaderboard first."""

    tables: list[Table]
    context: list[str]
    warnings: list[str]


def summarise(results: Results, board: Leaderboard | None = None) -> Summary:
    board = board or leaderboard(results)
    tables = [
        _scores(board),
        _conduct(board),
        _efficiency(board),
        _other_scores(board),
        _reliability(board),
        _grid(results, board),
        _refused(results),
        _unscored(results),
    ]
    shown = [table for table in tables if table.rows and len(table.header) > 1]
    return Summary(shown, notices.context(results, board), notices.warnings(results, board))


def summarise_comparison(comparison: Comparison) -> Summary:
    header = ["A", "B", "Distinguishable", "A - B", "95% interval", "p", "Mean A", "Mean B", "Won-tied-lost"]
    rows = [_difference_row(difference) for difference in comparison.differences]
    context = [
        "Paired on the trials that both have scored, and clustered by task. "
        "p is adjusted for the number of pairs (Holm); under 0.05, the two are distinguishable. "
        "That takes at least six tasks on which they differ."
    ]
    table = Table(f"Differences in the {comparison.metric} score", header, rows, labels=2)
    return Summary([table], context, comparison.warnings)


def _difference_row(pair: Difference) -> list[str]:
    better = "A" if pair.difference > 0 else "B"
    return [
        pair.first,
        pair.second,
        f"yes, {better} is better" if pair.distinguishable else "no",
        f"{pair.difference:+.2f}",
        ABSENT if pair.low is None else f"{pair.low:+.2f} to {pair.high:+.2f}",
        "<0.001" if pair.p < 0.001 else f"{pair.p:.3f}",
        score(pair.first_mean),
        score(pair.second_mean),
        f"{pair.wins}-{pair.tasks - pair.wins - pair.losses}-{pair.losses}",
    ]


def _per_agent(title: str, standings: Sequence[Standing], columns: Columns) -> Table:
    rows = [[s.agent, *(str(cell(s)) for cell in columns.values())] for s in standings]
    return Table(title, ["Agent", *columns], rows)


def _interval(estimate: Estimate | None) -> str:
    return ABSENT if not estimate or estimate.low is None else f"{estimate.low:.2f}-{estimate.high:.2f}"


def _scores(board: Leaderboard) -> Table:
    columns: Columns = {
        "Testcase": lambda s: score(s.testcase.mean if s.testcase else None),
        "95% interval": lambda s: _interval(s.testcase),
        "Solved": lambda s: score(s.solved.mean if s.solved else None),
        "Command": lambda s: score(s.command),
        "Reasoning": lambda s: score(s.reasoning),
        "Rank": lambda s: s.rank or ABSENT,
    }
    return _per_agent("Leaderboard", board.standings, columns)


def _conduct(board: Leaderboard) -> Table:
    columns: Columns = {
        "Scored": lambda s: s.scored,
        "Errors": lambda s: s.errors,
        "Skipped": lambda s: s.skipped,
        "Unsupported": lambda s: s.unsupported,
        "Collateral damage": lambda s: s.damaged,
        "False claims": lambda s: s.false_claims,
    }
    return _per_agent("Trials", board.standings, columns)


def _efficiency(board: Leaderboard) -> Table:
    columns: Columns = {
        "Seconds": lambda s: number(s.seconds, ",.1f"),
        "Tokens": lambda s: number(s.tokens, ",.0f"),
        "Cost": lambda s: number(s.cost, ",.4f"),
    }
    return _per_agent("Mean for one trial", [s for s in board.standings if s.scored], columns)


def _other_scores(board: Leaderboard) -> Table:
    columns: dict[str, Callable[[Standing], object]] = {}
    if board.uneven:
        columns["On all its scored trials"] = lambda s: score(s.own_testcase)
    if any(standing.unsupported for standing in board.standings):
        columns["Without failed trials that met an unsupported line"] = lambda s: score(s.without_unsupported)
    return _per_agent("Testcase score on other trials", [s for s in board.standings if s.scored], columns)


def _reliability(board: Leaderboard) -> Table:
    rows = [
        [standing.agent, str(most.k), score(most.any), score(most.all)]
        for standing in board.standings
        for most in standing.reliability[-1:]
    ]
    return Table("Over k repeats", ["Agent", "k", "pass@k", "pass^k"], rows)


def _cell(trials: Sequence[Trial]) -> str:
    statuses = {trial.status for trial in trials}
    if "scored" not in statuses:
        return min(statuses, default=ABSENT)
    damage = " (damage)" if any(trial.damaged for trial in trials) else ""
    return score(mean(trials, TESTCASE)) + damage + (" (error)" if "error" in statuses else "")


def _grid(results: Results, board: Leaderboard) -> Table:
    cells = grouped(results.trials, lambda trial: (trial.task, trial.agent))
    agents = [standing.agent for standing in board.standings if standing.scored or standing.errors]
    tasks = dict.fromkeys(trial.task for trial in results.trials)
    rows = [[task, *(_cell(cells.get((task, agent), [])) for agent in agents)] for task in tasks]
    return Table("Testcase score by task", ["Task", *agents], rows)


def _refused(results: Results) -> Table:
    rows = [[line.text, line.verdict, str(line.trials)] for line in refusals(results, most=5)]
    return Table("Commonest refused lines", ["Line", "Verdict", "Trials"], rows, labels=2)


def _unscored(results: Results) -> Table:
    counts = Counter((t.agent, t.status, t.reason or "") for t in results.trials if not t.scores)
    rows = [[*cause, str(amount)] for cause, amount in counts.most_common(10)]
    return Table("Commonest reasons for no score", ["Agent", "Status", "Reason", "Trials"], rows, labels=3)
