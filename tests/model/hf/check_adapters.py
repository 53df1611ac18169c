"""Checks that a LoRA folder is merged into its base, named by both, and refused if it is broken."""

from __future__ import annotations

import copy
import json
import shutil
import tempfile
import unittest
from pathlib import Path
from typing import Any
from unittest import mock

import peft
import torch
from check_scoring import REQUESTS, plain_score
from naveval.model_server import packages, revision
from naveval.model_server.adapter import find_adapter
from naveval.model_server.errors import LoadError
from naveval.model_server.loading import load_model, quieten_libraries
from naveval.model_server.model import Model
from safetensors.torch import load_file, save_file
from tiny_models import save_model

PROMPT = REQUESTS[0][0]


def load(folder: Path) -> Model:
    return load_model(str(folder), None, lambda step: None)


class AdapterTest(unittest.TestCase):
    def setUp(self) -> None:
        quieten_libraries()
        root = Path(tempfile.mkdtemp(dir=Path.cwd()))
        self.base = root / "base"
        self.folder = root / "adapter"
        self.weights = self.folder / "adapter_model.safetensors"
        self.network, self.tokenizer = save_model("llama", self.base)
        config = peft.LoraConfig(r=2, target_modules=["q_proj", "v_proj"], init_lora_weights=False)
        self.tuned = peft.get_peft_model(copy.deepcopy(self.network), config).eval()
        self.tuned.save_pretrained(str(self.folder))
        self.configure(base_model_name_or_path=str(self.base))

    def configure(self, **changes: object) -> None:
        file = self.folder / "adapter_config.json"
        file.write_text(json.dumps({**json.loads(file.read_text()), **changes}))

    def assert_refused(self, pattern: str) -> None:
        with self.assertRaisesRegex(LoadError, pattern) as caught:
            load(self.folder)
        self.assertNotIn("\n", str(caught.exception))

    def plain_scores(self, network: Any) -> list[float]:
        return [plain_score(network, self.tokenizer, PROMPT, option) for option in PROMPT.options]

    def test_scores_are_the_tuned_models_and_not_the_bases(self) -> None:
        model = load(self.folder)
        [scores] = model.scorer.score([PROMPT])
        torch.testing.assert_close(scores, self.plain_scores(self.tuned), atol=1e-3, rtol=0)
        self.assertGreater(abs(scores[0] - self.plain_scores(self.network)[0]), 0.1)
        self.assertEqual(model.name, str(self.folder))

    def test_the_version_changes_with_the_adapter_and_with_the_base(self) -> None:
        versions = [load(self.folder).version]
        (self.folder / "README.md").write_text("Notes")
        self.assertEqual(load(self.folder).version, versions[0])
        save_file({name: 2 * weight for name, weight in load_file(self.weights).items()}, self.weights)
        versions.append(load(self.folder).version)
        self.network.lm_head.weight.data *= 2
        self.network.save_pretrained(self.base)
        versions.append(load(self.folder).version)
        self.assertEqual(len(set(versions)), 3)

    def test_a_resume_keeps_the_bases_commit_after_the_hub_moves_on(self) -> None:
        self.configure(base_model_name_or_path="org/base")
        with mock.patch.object(revision, "hub_commit", lambda name, wanted: wanted or "abc"):
            recorded = find_adapter(str(self.folder), None).revision()
        with mock.patch.object(revision, "hub_commit", lambda name, wanted: wanted or "def"):
            self.assertNotEqual(find_adapter(str(self.folder), None).revision()[:12], recorded[:12])
            self.assertEqual(find_adapter(str(self.folder), recorded).revision(), recorded)

    def test_weights_that_are_broken_or_do_not_fit_are_refused(self) -> None:
        weights = load_file(self.weights)
        first = min(weights)
        for changed, pattern in [
            ({name: weight for name, weight in weights.items() if name != first}, "has no weights for"),
            ({**weights, first.replace("layers.0", "layers.9"): weights[first].clone()}, "no place for"),
            ({**weights, first: torch.zeros(3, 3)}, "size mismatch"),
            ({**weights, first: weights[first] * torch.nan}, "NaN"),
        ]:
            save_file(changed, self.weights)
            self.assert_refused(pattern)
        self.weights.write_bytes(self.weights.read_bytes()[:100])
        self.assert_refused("its adapter must be whole")
        self.weights.unlink()
        self.assert_refused("has no adapter_model.safetensors")

    def test_a_bad_config_or_base_is_refused(self) -> None:
        shutil.rmtree(self.base)
        self.assert_refused("its base .* has no config.json")
        for base in (None, str(self.folder)):
            self.configure(base_model_name_or_path=base)
            self.assert_refused("must name a whole model")
        self.configure(peft_type="PREFIX_TUNING")
        self.assert_refused('must be "LORA": got "PREFIX_TUNING"')
        (self.folder / "adapter_config.json").write_text("{")
        self.assert_refused("must be JSON")

    def test_a_python_without_peft_is_told_how_to_install_it(self) -> None:
        with mock.patch.object(packages, "is_installed", lambda package: package != "peft"):
            self.assert_refused("-m pip install peft$")
