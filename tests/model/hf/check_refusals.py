"""Checks that a model which cannot read its prompt, or tell its options apart, is refused and never scored."""

from __future__ import annotations

import json
import os
import shutil
import string
import tempfile
import unittest
from pathlib import Path
from typing import Any
from unittest import mock

import torch
import transformers
from check_scoring import load
from check_seeing import FIRST, ask
from huggingface_hub import constants
from naveval.model_server import revision
from naveval.model_server.errors import InvalidRequest, LoadError
from naveval.model_server.loading import load_model, quieten_libraries
from safetensors.torch import load_file, save_file
from tiny_models import CAUSAL, CONFIGS, PIECES, build_tokenizer, save_model
from tiny_vision_models import save_vision_model

library: Any = transformers
TEXT_MODELS = ("llama", "t5")
# One for each scorer.
MODELS = (*TEXT_MODELS, "siglip", "smolvlm", "gemma3")


def choose(folder: str, options: list[str], state: str = "A home.", instructions: str = "It is in the") -> Any:
    question = {"type": "choice", "instructions": instructions, "criteria": dict.fromkeys(options)}
    return ask(folder, [], question, state)["answers"]["q"]["probabilities"]


def edit_json(file: Path, **changes: object) -> None:
    file.write_text(json.dumps({**json.loads(file.read_text()), **changes}))


def t5_tokenizer() -> Any:
    """Like flan-t5's, it has no braces and no Chinese, and folds a newline to a space."""
    pieces = ["<pad>", "</s>", "<unk>", "▁", *string.ascii_letters, *".,:"]
    return library.T5Tokenizer(vocab=[(piece, -1.0) for piece in pieces], extra_ids=0)


class TinyModelTest(unittest.TestCase):
    def new_model(self, architecture: str) -> Path:
        quieten_libraries()
        folder = Path(Path(tempfile.mkdtemp(dir=".")).name)
        (save_model if architecture in CONFIGS else save_vision_model)(architecture, folder)
        return folder

    def assert_refused(self, folder: Path | str, pattern: str) -> None:
        with self.assertRaisesRegex(LoadError, pattern):
            load(str(folder))


class RefusalTest(TinyModelTest):
    def test_a_folder_with_no_tokenizer_is_refused(self) -> None:
        for architecture in (*MODELS, "gpt2", "bloom", "clip"):
            folder = self.new_model(architecture)
            for file in folder.glob("tokenizer*"):
                file.unlink()
            with self.subTest(architecture):
                self.assert_refused(folder, "it must have a tokenizer")

    def test_a_larger_models_tokenizer_is_refused(self) -> None:
        folder = self.new_model("llama")
        edit_json(folder / "config.json", vocab_size=50)
        self.assert_refused(folder, "its tokenizer must fit the model's 50 tokens")

    def test_a_model_that_sees_the_answer_or_writes_no_text_is_refused(self) -> None:
        refusals: list[tuple[str, dict[str, Any], str]] = [
            ("bert", {}, "is a masked model"),
            ("distilbert", {}, "is a masked model"),
            ("xlnet", {}, "is a masked model"),
            ("gemma3_text", {"use_bidirectional_attention": True}, "is a masked model"),
            ("vit", {}, 'got "vit"'),
            ("whisper", {}, 'got "whisper"'),
            ("gpt2", {"architectures": ["GPT2ForSequenceClassification"]}, "got .*Classification"),
        ]
        for model_type, settings, pattern in refusals:
            library.AutoConfig.for_model(model_type, **settings).save_pretrained("other")
            with self.subTest(model_type):
                self.assert_refused("other", f"causal or sequence-to-sequence language model: .*{pattern}")

    def test_a_bert_that_was_trained_as_a_decoder_is_scored(self) -> None:
        library.BertLMHeadModel(library.BertConfig(**CAUSAL, is_decoder=True)).save_pretrained("decoder")
        build_tokenizer("bert").save_pretrained("decoder")
        self.assertNotEqual(choose("decoder", ["bed", "sofa"])["bed"], 0.5)

    def test_weights_that_are_missing_misshapen_or_not_numbers_are_refused(self) -> None:
        for architecture in MODELS:
            folder = self.new_model(architecture)
            file = folder / "model.safetensors"
            weights = {name: weight.clone() for name, weight in load_file(file).items()}
            last = max(name for name in weights if ".1." in name)
            with self.subTest(architecture):
                save_file({name: weight for name, weight in weights.items() if name != last}, file)
                self.assert_refused(folder, "it has no weights for")
                save_file({**weights, last: torch.zeros(3, 3)}, file)
                self.assert_refused(folder, "has another shape")
                save_file({name: weight * torch.nan for name, weight in weights.items()}, file)
                with self.assertRaisesRegex(InvalidRequest, "scores are not numbers"):
                    choose(str(folder), ["bed", "sofa"])

    def test_unknown_tokens_are_refused_and_a_folded_newline_is_not(self) -> None:
        for architecture in TEXT_MODELS:
            folder = self.new_model(architecture)
            t5_tokenizer().save_pretrained(folder)
            self.assertNotEqual(choose(str(folder), ["bed", "sofa"], "A home.\n\nA mug.")["bed"], 0.5)
            with self.assertRaisesRegex(InvalidRequest, 'cannot read "{" "}":'):
                choose(str(folder), ["bed", "sofa"], "{room: hall}")
            with self.assertRaisesRegex(InvalidRequest, 'cannot read "衣" "柜":'):
                choose(str(folder), ["bed", "衣柜"])

    def test_dropped_letters_and_options_with_the_same_tokens_are_refused(self) -> None:
        # The tiny tokenizer drops whatever is not ASCII, and leaves no unknown token to show it.
        for architecture in MODELS:
            folder = str(self.new_model(architecture))
            with self.subTest(architecture):
                with self.assertRaisesRegex(InvalidRequest, 'cannot read "é"'):
                    choose(folder, ["bed", "café"])
                with self.assertRaisesRegex(InvalidRequest, 'cannot read "杯"'):
                    choose(folder, ["bed", "sofa"], "Find the 杯")
                with self.assertRaisesRegex(InvalidRequest, 'cannot tell the options "go ←" and "go →" apart'):
                    choose(folder, ["go ←", "stop", "go →"])

    def test_text_that_a_model_never_reads_or_that_spells_the_unknown_token_is_no_fault(self) -> None:
        self.assertIn("q", ask(str(self.new_model("siglip")), [FIRST.png], state="杯")["answers"])
        self.assertIn("bed", choose(str(self.new_model("llama")), ["bed", "sofa"], "It says <unk>."))

    def test_a_context_limit_is_found_wherever_it_is(self) -> None:
        mpt = library.MptConfig(d_model=32, n_heads=4, n_layers=1, max_seq_len=48, vocab_size=len(PIECES))
        library.MptForCausalLM(mpt).save_pretrained("mpt")
        build_tokenizer("mpt").save_pretrained("mpt")
        bloom = self.new_model("bloom")
        edit_json(bloom / "config.json", max_position_embeddings=None)
        t5 = self.new_model("t5")
        for folder in (bloom, t5):
            edit_json(folder / "tokenizer_config.json", model_max_length=40)
        for name, limit in {"mpt": 48, str(bloom): 40, str(t5): 4096}.items():
            with self.subTest(name), self.assertRaisesRegex(InvalidRequest, f"context length is {limit} tokens"):
                choose(name, ["bed", "sofa"], "x" * limit)


class PinTest(TinyModelTest):
    def test_a_name_as_results_print_it_loads_the_same_model(self) -> None:
        folder = self.new_model("llama")
        with mock.patch.dict(os.environ, NAVEVAL_HF_DTYPE="bfloat16"):
            printed = load(str(folder)).version
        name = printed.removeprefix("hf:./")
        self.assertEqual(load(name).version, printed)
        self.assertEqual(load(name.partition(" ")[0]).version, printed.replace("bfloat16", "float32"))
        self.assert_refused(f"{folder}@0123456789ab", 'must have the hash "0123456789ab"')
        self.assert_refused(name.replace("loglik-1", "loglik-0"), 'method must be "loglik-1"')
        self.assert_refused(name.replace("bfloat16", "int4"), 'precision must be one of .*: got "int4"')
        self.assertEqual(load(str(folder.rename("run@2"))).name, "./run@2")

    def test_a_hub_model_is_pinned_by_a_tag_or_the_start_of_a_commit(self) -> None:
        old, new = "ab" * 20, "cd" * 20
        repository = Path("hub/models--org--name")
        for reference, commit in {"v1": old, "main": new}.items():
            shutil.copytree(self.new_model("llama"), repository / "snapshots" / commit)
            (repository / "refs").mkdir(exist_ok=True)
            (repository / "refs" / reference).write_text(commit)
        with mock.patch.object(constants, "HF_HUB_CACHE", str(Path("hub").resolve())):
            for pin, commit in {"": new, "@v1": old, f"@{old[:12]}": old, f"@{old}": old}.items():
                model = load_model(f"org/name{pin}", None, lambda step: None)
                self.assertEqual(model.version, f"hf:org/name@{commit[:12]} (loglik-1, float32)")
            self.assertEqual(load_model("org/name@main", old, lambda step: None).revision, old)
            with self.assertRaisesRegex(LoadError, "not in the cache"):
                load_model("org/name@v2", None, lambda step: None)

    def test_the_start_of_a_commit_that_is_not_cached_is_looked_for_on_the_hub(self) -> None:
        with mock.patch.object(revision, "get_hf_file_metadata", return_value=mock.Mock(commit_hash="ef" * 20)):
            self.assertEqual(revision.expand_commit("org/other", "ef" * 6), "ef" * 20)
            self.assertEqual(revision.expand_commit("org/other", "01" * 6), "01" * 6)

    def test_a_device_is_the_one_named_or_is_refused(self) -> None:
        folder = self.new_model("llama")
        with mock.patch.dict(os.environ, NAVEVAL_HF_DEVICE="cpu:0"):
            self.assertEqual(load(str(folder)).device, "cpu:0")
        for device in ("cuda:99", "abacus", "meta"):
            with mock.patch.dict(os.environ, NAVEVAL_HF_DEVICE=device):
                self.assert_refused(folder, f'NAVEVAL_HF_DEVICE must be .*: got "{device}"')
