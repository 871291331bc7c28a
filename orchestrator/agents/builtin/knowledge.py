"""Offline retrieval over a command manual: ours, or a folder of the user's documents."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from pathlib import Path

from orchestrator.errors import InputError

_SUFFIXES = (".md", ".txt", ".rst")
_PASSAGE_CHARACTERS = 1200
_HEADING = re.compile(r"(#{1,6}) +(.*)")


def files(folder: Path) -> list[Path]:
    found = sorted(path for path in folder.rglob("*") if path.suffix.lower() in _SUFFIXES and path.is_file())
    if not found:
        raise InputError(f"{folder} is no folder with documents ({', '.join(_SUFFIXES)}) for `knowledge`")
    return found


def passages(source: bool | str, folder: Path) -> list[str]:
    """The manual that a spec's `knowledge` names, in pieces that each start with their headings."""
    if not source:
        return []
    if not isinstance(source, str):
        from orchestrator.ios.manual import reference

        return list(_split("", reference()))
    try:
        documents = [(path.stem, path.read_text("utf-8", "replace")) for path in files(folder / source)]
    except OSError as error:
        raise InputError(f"cannot read the manual: {error}") from error
    found = [passage for title, text in documents for passage in _split(title, text) if _words(passage)]
    if not found:
        raise InputError(f"the documents in {folder / source} are empty")
    return found


class Manual:
    def __init__(self, passages: Sequence[str]) -> None:
        import bm25s

        self._passages = passages
        self._index = bm25s.BM25()
        self._index.index([_words(passage) for passage in passages], show_progress=False)

    def search(self, query: str, count: int = 3) -> list[str]:
        """The best passages that share a word with the query. Ties go by the manual's order."""
        if not (words := _words(query)):
            return []
        scores = self._index.get_scores(words)
        best = sorted(range(len(self._passages)), key=lambda index: -scores[index])[:count]
        return [self._passages[index] for index in best if scores[index] > 0]


def _words(text: str) -> list[str]:
    """Split at hyphens and without a plural's s, so that "route maps" finds `route-map`."""
    from bm25s.stopwords import STOPWORDS_EN

    words = re.findall(r"[^\W\d_]\w+", text.lower())
    return [word.removesuffix("s") if len(word) > 3 else word for word in words if word not in STOPWORDS_EN]


def _split(title: str, text: str) -> Iterator[str]:
    trail = {0: title}
    body: list[str] = []
    fenced = False
    for line in [*text.splitlines(), None]:
        heading = None if line is None or fenced else _HEADING.fullmatch(line)
        if line is not None and not heading:
            fenced ^= line.startswith("```")
            body += textwrap.wrap(line, _PASSAGE_CHARACTERS) if len(line) > _PASSAGE_CHARACTERS else [line]
            continue
        for piece in _pieces(body):
            yield f"[{' > '.join(filter(None, trail.values()))}]\n{piece}"
        body = []
        if heading:
            depth = len(heading[1])
            trail = {level: name for level, name in trail.items() if level < depth} | {depth: heading[2]}


def _pieces(lines: Sequence[str]) -> Iterator[str]:
    pieces = [""]
    for line in lines:
        if len(pieces[-1]) + len(line) > _PASSAGE_CHARACTERS:
            pieces.append("")
        pieces[-1] += f"{line}\n"
    return filter(None, map(str.strip, pieces))
