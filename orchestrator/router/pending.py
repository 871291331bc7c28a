"""Lines take effect in batches. When a batch is refused, this finds the lines to blame."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from orchestrator.ios.command import Rejected
from orchestrator.ios.tree import Config

# Each try brings the whole router in line. Past these, what is still in doubt is refused together.
_MOST_TRIES = 60


@dataclass(frozen=True)
class Change:
    """An edit of the config tree that has yet to take effect."""

    # Makes the same edit in another tree.
    redo: Callable[[Config], object]
    # Tells whoever made it why it was taken back.
    take_back: Callable[[str], None]


def sort_out(good: Config, changes: Sequence[Change], refusal: Callable[[Config], str | None]) -> Config:
    """`good` with those of the changes that can take effect. `refusal` tries a config."""
    batches, why, tries = [changes], None, 0
    while batches:
        batch = batches.pop()
        trial = good.copy()
        failed = [(change, error) for change in batch if (error := _redo(change, trial))]
        tries += 1
        if tries <= _MOST_TRIES:
            why = refusal(trial)
        elif why is None:
            why = "too many lines of one batch were refused"
        if why is None:
            good = trial
        elif len(batch) == 1 or tries > _MOST_TRIES:
            failed = [(change, why) for change in batch]
        else:
            batches += [batch[len(batch) // 2 :], batch[: len(batch) // 2]]
            continue
        for change, reason in failed:
            change.take_back(reason)
    return good


def _redo(change: Change, config: Config) -> str | None:
    try:
        change.redo(config)
    except Rejected as error:
        return f"it rests on a line that was refused ({str(error).lstrip('% ')})"
    return None
