"""The embedding model of the reasoning score. Only `fetch` downloads; a run never does."""

import hashlib
import json
import os
import sys
from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Protocol

from orchestrator.errors import InputError
from orchestrator.task.strict import Strict

if TYPE_CHECKING:
    from numpy.typing import NDArray

DEFAULT_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
# The same weights, converted to ONNX.
_ONNX_REPOSITORY = "Xenova/all-MiniLM-L6-v2"
_ONNX_FILES = ("onnx/model.onnx", "tokenizer.json")
_ONNX_WINDOW = 256
# Long traces are embedded a few chunks at a time, to bound the memory that attention takes.
_BATCH = 8


class EmbeddingSettings(Strict):
    # A name on Hugging Face, or a folder.
    model: str = DEFAULT_MODEL
    # By default ONNX for the default model, and the library for any other.
    runtime: Literal["onnx", "sentence-transformers"] | None = None

    @property
    def uses_onnx(self) -> bool:
        return self.runtime == "onnx" or (self.runtime is None and self.model == DEFAULT_MODEL)


class Encoder(Protocol):
    # The most tokens that the model reads. It ignores any more without a word.
    window: int

    def count_tokens(self, text: str) -> int: ...

    def encode(self, texts: Sequence[str]) -> "NDArray[Any]":
        """A unit vector for each text."""


def fetch(settings: EmbeddingSettings | None = None) -> None:
    """Download the model, unless it is already on this machine."""
    settings = settings or EmbeddingSettings()
    _check_runtime(settings)
    if _folder(settings):
        return
    from huggingface_hub import hf_hub_download

    print(f"Downloading the embedding model {settings.model}", file=sys.stderr)
    try:
        if settings.uses_onnx:
            for name in _ONNX_FILES:
                hf_hub_download(_ONNX_REPOSITORY, name)
        else:
            from sentence_transformers import SentenceTransformer

            SentenceTransformer(settings.model, device="cpu")
    except Exception as error:
        # The hub's client lets its own errors through, and those of whichever HTTP library it uses.
        raise InputError(f"the embedding model {settings.model} could not be downloaded: {error}") from error


def require(settings: EmbeddingSettings | None = None) -> Path:
    """The model's folder on this machine, or an error with the cure."""
    settings = settings or EmbeddingSettings()
    _check_runtime(settings)
    if folder := _folder(settings):
        return folder
    named = "" if settings.uses_onnx else f" {settings.model}"
    raise InputError(
        f"the embedding model {settings.model} is not on this machine. With a network, run "
        f"`{sys.executable} -m orchestrator.evaluation.embedding{named}`; without one, install from "
        "`netconfbench bundle`, or leave `reasoning` out of the pipeline's metrics"
    )


@cache
def weights_hash(settings: EmbeddingSettings) -> str | None:
    """A name may stand for other weights on another day. None if the model is not on this machine."""
    if not (folder := _folder(settings)):
        return None
    named = [folder / name for name in _ONNX_FILES] if settings.uses_onnx else sorted(folder.iterdir())
    digest = hashlib.sha256()
    for path in filter(Path.is_file, named):
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:12]


@cache
def encoder(settings: EmbeddingSettings) -> Encoder:
    folder = require(settings)
    try:
        return _Onnx(folder) if settings.uses_onnx else _Library(folder)
    except Exception as error:
        # onnxruntime and tokenizers raise classes with no common base.
        raise InputError(
            f"the model in {folder} cannot be loaded; delete it and fetch it again: {error}"
        ) from error


def _check_runtime(settings: EmbeddingSettings) -> None:
    if not settings.uses_onnx and not find_spec("sentence_transformers"):
        raise InputError(f"{settings.model} needs sentence-transformers: pip install '.[torch]'")
    if settings.uses_onnx and settings.model != DEFAULT_MODEL and not Path(settings.model).is_dir():
        raise InputError(
            f"the onnx runtime takes {DEFAULT_MODEL}, or a folder with {' and '.join(_ONNX_FILES)}"
        )


def _folder(settings: EmbeddingSettings) -> Path | None:
    needed = _ONNX_FILES if settings.uses_onnx else ("config.json",)
    folder = Path(settings.model)
    if not folder.is_dir():
        from huggingface_hub import try_to_load_from_cache

        try:
            cached = try_to_load_from_cache(
                _ONNX_REPOSITORY if settings.uses_onnx else settings.model, needed[-1]
            )
        except ValueError:
            raise InputError(
                f"the embedding model {settings.model!r} is not a folder or a model's name"
            ) from None
        if not isinstance(cached, str):
            return None
        folder = Path(cached).parent
    return folder if all((folder / name).is_file() for name in needed) else None


class _Onnx:
    window = _ONNX_WINDOW

    def __init__(self, folder: Path) -> None:
        # Otherwise importing it writes a device id, and queues events to send to its maker.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime
        from tokenizers import Tokenizer

        described = json.loads((folder / "tokenizer.json").read_bytes()) | {
            "truncation": None,
            "padding": None,
        }
        loaded: Any = Tokenizer.from_str(json.dumps(described))
        # From version 1 on it must be compiled. The torch extra holds it at an older one.
        self._tokenizer = loaded.compile() if hasattr(loaded, "compile") else loaded
        options = onnxruntime.SessionOptions()
        # Trials already run side by side, and a pool of spinning threads would starve their routers.
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        model = str(folder / "onnx" / "model.onnx")
        self._session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])

    def count_tokens(self, text: str) -> int:
        return len(self._tokenizer.encode(text, add_special_tokens=False).ids)

    def encode(self, texts: Sequence[str]) -> "NDArray[Any]":
        import numpy as np

        vectors = []
        for text in texts:
            ids = np.array([self._tokenizer.encode(text).ids], dtype=np.int64)
            given = {
                "input_ids": ids,
                "attention_mask": np.ones_like(ids),
                "token_type_ids": np.zeros_like(ids),
            }
            inputs = {each.name: given[each.name] for each in self._session.get_inputs()}
            mean = self._session.run(None, inputs)[0][0].mean(axis=0)
            vectors.append(mean / np.linalg.norm(mean))
        return np.array(vectors)


class _Library:
    def __init__(self, folder: Path) -> None:
        from sentence_transformers import SentenceTransformer

        self._model = SentenceTransformer(str(folder), device="cpu", local_files_only=True)
        self.window = int(self._model.max_seq_length)

    def count_tokens(self, text: str) -> int:
        return len(self._model.tokenizer.tokenize(text))

    def encode(self, texts: Sequence[str]) -> "NDArray[Any]":
        vectors: NDArray[Any] = self._model.encode(
            list(texts), batch_size=_BATCH, normalize_embeddings=True, show_progress_bar=False
        )
        return vectors


if __name__ == "__main__":
    try:
        fetch(EmbeddingSettings(model=sys.argv[1], runtime="sentence-transformers") if sys.argv[1:] else None)
    except InputError as failure:
        sys.exit(f"error: {failure}")
