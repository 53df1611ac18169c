"""Finds a model, and names the exact weights that it has."""

from __future__ import annotations

import hashlib
import re
from pathlib import Path

from huggingface_hub import constants, get_hf_file_metadata, hf_hub_download, hf_hub_url
from huggingface_hub.errors import HFValidationError, RemoteEntryNotFoundError, RevisionNotFoundError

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


def expand_commit(name: str, revision: str | None) -> str | None:
    """Results print the start of a commit, but the cache and some mirrors of the hub know it only in full."""
    if revision is None or not re.fullmatch(r"[0-9a-f]{7,39}", revision):
        return revision
    snapshots = Path(constants.HF_HUB_CACHE, f"models--{name.replace('/', '--')}", "snapshots")
    commits = [snapshot.name for snapshot in snapshots.glob(f"{revision}*")]
    if len(commits) == 1:
        return commits[0]
    latest = get_hf_file_metadata(hf_hub_url(name, "config.json")).commit_hash
    return latest if latest and latest.startswith(revision) else revision


def hub_commit(name: str, revision: str | None) -> str:
    try:
        config_file = hf_hub_download(name, "config.json", revision=expand_commit(name, revision))
    except HFValidationError as error:
        raise LoadError("its name must be hf:ORG/NAME or hf:./FOLDER") from error
    except RevisionNotFoundError as error:
        raise LoadError(f'its revision must be a commit, a tag or a branch that it has: got "{revision}"') from error
    except RemoteEntryNotFoundError as error:
        raise LoadError("it must have a config.json: if it is a LoRA adapter, download it to a folder") from error
    except Exception as error:
        raise LoadError(
            "it is not in the cache, and huggingface.co does not give it: check the name, any revision and the network, "
            f"and set HF_TOKEN for a private or gated model ({type(error).__name__})"
        ) from error
    # The cache keeps each commit's files in a folder of that name.
    return Path(config_file).parent.name


def is_folder(name: str) -> bool:
    return name.startswith(".") or Path(name).is_absolute() or Path(name).is_dir()


def find_revision(name: str, wanted: str | None) -> str:
    """The commit of a model on the hub, or a hash of a folder's contents."""
    if not is_folder(name):
        return hub_commit(name, wanted)
    folder = Path(name)
    if not (folder / "config.json").is_file():
        raise LoadError(f'it must be a folder that save_pretrained() wrote: "{folder.resolve()}" has no config.json')
    return folder_hash(folder)
