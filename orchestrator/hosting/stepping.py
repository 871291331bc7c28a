"""An episode that the caller's own loop drives, one call at a time."""

import warnings
from pathlib import Path

from orchestrator.agents.protocol import conclude
from orchestrator.ani.operations import Json
from orchestrator.ani.session import StopReason
from orchestrator.episode.episode import Episode
from orchestrator.episode.job import Completed, Job
from orchestrator.errors import LabError
from orchestrator.hosting import attempts
from orchestrator.rpc.messages import RpcError


class Stepped:
    """Faults are raised. With `out`, the episode is saved there as it ends, in a score or in an error."""

    def __init__(self, job: Job, out: Path | None) -> None:
        for warning in attempts.admit(job):
            warnings.warn(f"{job.key.task}: {warning}", stacklevel=2)
        self._attempt = attempt = attempts.Attempt(job, out) if out else None
        self.episode = Episode(job, attempt.hear, on_first_turn=attempt.begin) if attempt else Episode(job)
        self._ended: Completed | None = None
        try:
            self.episode.start()
        except BaseException:
            self.episode.close()
            raise

    @property
    def stop_reason(self) -> StopReason | None:
        ani = self.episode.ani
        if ani.is_over():
            return ani.stop_reason
        return "step_limit" if ani.out_of_steps else None

    @property
    def saved(self) -> bool:
        return bool(self._attempt and self._attempt.begun and self._ended)

    def call(self, method: str, params: Json) -> Json:
        try:
            return self.episode.ani.call(method, params, via="api")
        except RpcError as error:
            if self.episode.ani.stop_reason == "interrupted":
                # Raises the fault, if one interrupted it.
                self.finish()
            return {"error": {"code": error.code, "message": error.message}}

    def score(self) -> Completed:
        """An agent that is done can read no trace, so then its own lab is judged, which is quicker."""
        return self.finish() if self.stop_reason else self.episode.record.scored(self.episode.preview())

    def finish(self) -> Completed:
        if self._ended is None:
            try:
                outcome = conclude(self.episode.ani, self.stop_reason or "interrupted")
                completed = self.episode.finish(outcome)
            except Exception as error:
                self._end(self.episode.failed(error))
                raise
            self._end(completed)
            return completed
        if self._ended.trial.scores is None:
            raise LabError(self._ended.trial.reason)
        return self._ended

    def close(self, raised: BaseException | None = None) -> None:
        """What is being recorded is scored first, unless the caller's own fault, `raised`, cut it short."""
        with self.episode:
            if self._ended or not (self._attempt and self._attempt.begun):
                return
            if raised and not self.stop_reason:
                self._end(self.episode.record.failed(f"the program that drove it raised {raised!r}"))
            else:
                self.finish()

    def _end(self, completed: Completed) -> None:
        self._ended = completed
        self.episode.close()
        if self._attempt:
            if not self._attempt.begun:
                self._attempt.begin()
            self._attempt.save(completed)
