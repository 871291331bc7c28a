"""The last step of a bundle's installer, run by the copy that it has installed: the model and the images."""

import shutil
import sys
from pathlib import Path

from huggingface_hub.constants import HF_HUB_CACHE

from orchestrator.containers import engine
from orchestrator.errors import InputError


def place_model(top: Path) -> None:
    cache = Path(HF_HUB_CACHE)
    for source in (path for path in (top / "models").rglob("*") if path.is_file()):
        target = cache / source.relative_to(top / "models")
        target.parent.mkdir(parents=True, exist_ok=True)
        # In a cache that is in use, the file is a link to one that other revisions share.
        target.unlink(missing_ok=True)
        shutil.copyfile(source, target)


def load_images(archive: Path) -> None:
    with engine.connect(timeout=1800) as client, archive.open("rb") as file:
        for event in client.load_image(file, quiet=True):
            if "error" in event:
                raise InputError(f"Docker could not load the images: {event['error']}")


def main(top: Path) -> None:
    place_model(top)
    if (top / "images.tar").exists():
        try:
            load_images(top / "images.tar")
        except InputError as error:
            print(f"install: the images were not loaded, so run this again later: {error}", file=sys.stderr)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
