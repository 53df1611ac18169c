"""A LoRA adapter: a folder that peft wrote, with changes to a base model that it names."""

from __future__ import annotations

import hashlib
import json
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .errors import LoadError
from .packages import check_packages
from .revision import find_revision, folder_hash

CONFIG_FILE = "adapter_config.json"
WEIGHTS_FILE = "adapter_model.safetensors"


@dataclass(frozen=True)
class Adapter:
    folder: Path
    base: str
    base_revision: str

    def revision(self) -> str:
        """Results show only its start, which covers the base too. A resume finds the base's commit at its end."""
        digest = hashlib.sha256(f"{folder_hash(self.folder)}{self.base_revision}".encode())
        return f"{digest.hexdigest()}_{self.base_revision}"

    def merge_into(self, network: Any) -> Any:
        import peft

        action = f'its adapter must be whole, and fit "{self.base}"'
        try:
            adapted = peft.PeftModel(network, peft.LoraConfig.from_pretrained(str(self.folder)))
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", ".*adapter keys")
                report = adapted.load_adapter(str(self.folder), "default", torch_device="cpu")
            merged = adapted.merge_and_unload(safe_merge=True)
        except Exception as error:
            # A wrong size is reported with a line for every layer.
            reason = " ".join(line.strip() for line in str(error).splitlines()[:2])
            raise LoadError(f"{action}: {reason.rstrip('.')}") from error
        # peft only warns of these, and the base would pass for the tuned model.
        if report.missing_keys:
            raise LoadError(f'{action}: it has no weights for "{min(report.missing_keys)}"')
        if report.unexpected_keys:
            raise LoadError(f'{action}: there is no place for "{min(report.unexpected_keys)}"')
        return merged


def is_adapter(name: str) -> bool:
    return (Path(name) / CONFIG_FILE).is_file()


def read_config(folder: Path) -> dict[str, Any]:
    try:
        config = json.loads((folder / CONFIG_FILE).read_bytes())
    except ValueError as error:
        raise LoadError(f"its {CONFIG_FILE} must be JSON: {error}") from error
    kind = config.get("peft_type") if isinstance(config, dict) else None
    if kind != "LORA":
        raise LoadError(f'the peft_type in its {CONFIG_FILE} must be "LORA": got {json.dumps(kind)}')
    return dict(config)


def find_adapter(name: str, wanted_revision: str | None) -> Adapter:
    check_packages(("peft",))
    folder = Path(name)
    config = read_config(folder)
    # Without the file, peft would look for the folder's name on the hub.
    if not (folder / WEIGHTS_FILE).is_file():
        raise LoadError(f'it must be a folder that save_pretrained() wrote: "{folder.resolve()}" has no {WEIGHTS_FILE}')
    base = config.get("base_model_name_or_path")
    if not isinstance(base, str) or not base or is_adapter(base):
        rule = f"the base_model_name_or_path in its {CONFIG_FILE} must name a whole model"
        raise LoadError(f"{rule}: got {json.dumps(base)}")
    recorded_commit = (wanted_revision or "").partition("_")[2]
    try:
        return Adapter(folder, base, find_revision(base, recorded_commit or config.get("revision")))
    except LoadError as error:
        raise LoadError(f'its base "{base}" does not load: {error}') from error
