"""Finds a model, and names the exact weights that it has."""

from __future__ import annotations

import hashlib
from pathlib import Path

from huggingface_hub import hf_hub_download
from huggingface_hub.errors import HFValidationError

from .errors import LoadError

# Weights, settings and tokenizers. A README or a trainer's optimizer state changes no answer.
MODEL_FILES = ("*.safetensors", "pytorch_model*.bin", "*.json", "*.model", "merges.txt", "vocab.txt")
BLOCK_BYTES = 2**20


def folder_hash(folder: Path) -> str:
    digest = hashlib.sha256()
    # Only a model that sees is prompted through its chat template.
    templates = ("*.jinja",) if any(folder.glob("*processor_config.json")) else ()
    for path in sorted({path for pattern in (*MODEL_FILES, *templates) for path in folder.glob(pattern)}):
        digest.update(f"{path.name}\0{path.stat().st_size}\0".encode())
        with path.open("rb") as file:
            while block := file.read(BLOCK_BYTES):
                digest.update(block)
    return digest.hexdigest()


def hub_commit(name: str, revision: str | None) -> str:
    try:
        config_file = hf_hub_download(name, "config.json", revision=revision)
    except HFValidationError as error:
        raise LoadError("its name must be hf:ORG/NAME or hf:./FOLDER") from error
    except Exception as error:
        raise LoadError(
            "it is not in the cache, and huggingface.co does not give it: check the name and the network, "
            f"and set HF_TOKEN for a private or gated model ({type(error).__name__})"
        ) from error
    # The cache keeps each commit's files in a folder of that name.
    return Path(config_file).parent.name


def find_revision(name: str, wanted: str | None) -> str:
    """The commit of a model on the hub, or a hash of a folder's contents."""
    folder = Path(name)
    if not (name.startswith(".") or folder.is_absolute() or folder.is_dir()):
        return hub_commit(name, wanted)
    if not (folder / "config.json").is_file():
        raise LoadError(f'it must be a folder that save_pretrained() wrote: "{folder.resolve()}" has no config.json')
    return folder_hash(folder)
