"""Checks the scorers against a plain computation. It leaves its models in the current folder, for the tests of runs."""

from __future__ import annotations

import copy
import shutil
import unittest
from pathlib import Path
from typing import Any
from unittest import mock

import torch
from naveval.model_server import tree_scoring
from naveval.model_server.errors import LoadError, RequestTooLong
from naveval.model_server.loading import load_model, quieten_libraries
from naveval.model_server.model import Model
from naveval.model_server.prompts import Prompt, build_prompt
from naveval.model_server.request import parse_question
from tiny_models import CONFIGS, save_model

OPTIONS = ("bed", "bedside table", "b", "the sofa")
STATE = "A home has a bed, a bedside table and a sofa."
QUESTIONS = ("The mug is in the", "The mug is in the bed", "The mug is on the", "")
REQUESTS = [
    [Prompt(STATE, question, OPTIONS) for question in QUESTIONS],
    [Prompt(f"{STATE} The bed is empty.", question, OPTIONS) for question in QUESTIONS],
    [Prompt("A home has a desk.", QUESTIONS[0], ("desk",))],
    [Prompt("", "", ("", "a"))],
    [Prompt(STATE, "Pick", tuple(f"place {number}" for number in range(20)))],
    # Longer than one pass.
    [Prompt(STATE * 12, question, OPTIONS[:2]) for question in QUESTIONS[:2]],
]


def load(folder: str) -> Model:
    return load_model(f"./{folder}", None, lambda step: None)


@torch.inference_mode()
def plain_score(network: Any, tokenizer: Any, prompt: Prompt, option: str) -> float:
    """One option in one pass, by transformers' own loss."""
    inputs = tokenizer.encode(f"{prompt.state}\n{prompt.question}")
    if network.config.is_encoder_decoder:
        scored = labels = tokenizer.encode(option)
    else:
        scored = tokenizer.encode(f" {option}.", add_special_tokens=False)
        labels = [-100] * len(inputs) + scored
        inputs += scored
    return -float(network(input_ids=torch.tensor([inputs]), labels=torch.tensor([labels])).loss) * len(scored)


def prompt_text(state: object, **question: object) -> str:
    return build_prompt(state, parse_question("question", question)).text


class ScoringTest(unittest.TestCase):
    built: dict[str, tuple[Any, Any]]

    @classmethod
    def setUpClass(cls) -> None:
        quieten_libraries()
        cls.built = {name: save_model(name, Path(name)) for name in CONFIGS}

    def test_scores_are_those_of_a_plain_computation_in_any_order(self) -> None:
        for name, (network, tokenizer) in self.built.items():
            expected = [
                [[plain_score(network, tokenizer, prompt, option) for option in prompt.options] for prompt in request]
                for request in REQUESTS
            ]
            forwards = list(zip(REQUESTS, expected))
            for order in (forwards, forwards[::-1]):
                scorer = load(name).scorer
                for request, scores in order:
                    with self.subTest(model=name, state=request[0].state):
                        torch.testing.assert_close(scorer.score(request), scores, atol=1e-3, rtol=0)

    def test_a_state_is_read_once_and_a_repeated_question_never(self) -> None:
        scorer = load("llama").scorer
        with mock.patch.object(tree_scoring, "run_pass", wraps=tree_scoring.run_pass) as run_pass:
            for request in (REQUESTS[0], REQUESTS[2], REQUESTS[1], REQUESTS[0]):
                scorer.score(request)
        first, _, later = [call.args[3] for call in run_pass.call_args_list]
        self.assertEqual((first.start, later.start), (0, 1 + scorer.count_tokens(STATE)))

    def test_a_long_request_is_refused_and_not_cut(self) -> None:
        for name in ("llama", "t5"):
            with self.assertRaises(RequestTooLong):
                load(name).scorer.score([Prompt("x" * 5000, "", OPTIONS)])

    def test_a_folder_is_known_by_its_weights(self) -> None:
        shutil.copytree("llama", "copy")
        Path("copy/README.md").write_text("Notes")
        self.assertEqual(load("copy").revision, load("llama").revision)
        shutil.copy("gpt2/model.safetensors", "copy")
        with self.assertRaisesRegex(LoadError, "has no weights for"):
            load("copy")
        retrained = copy.deepcopy(self.built["llama"][0])
        retrained.lm_head.weight.data *= 2
        retrained.save_pretrained("copy")
        self.assertNotEqual(load("copy").revision, load("llama").revision)
        with self.assertRaisesRegex(LoadError, "has no config.json"):
            load("absent")

    def test_plain_text_gets_nothing_added_and_anything_else_a_cue(self) -> None:
        self.assertEqual(prompt_text("S", type="choice", instructions="In the", criteria={"a": None}), "S\nIn the")
        self.assertEqual(
            prompt_text("S", type="choice", instructions="Q", criteria={"a": None, "b": {"m": 1}}),
            'S\nQ\nb: {"m":1}\nAnswer:',
        )
        self.assertEqual(prompt_text({"é": 1}, type="noul", instructions=["Q"]), '{"é":1}\n["Q"]\nAnswer:')
        self.assertEqual(prompt_text("S", type="noul", criteria={"true": "T"}), "S\nyes: T\nAnswer:")
        self.assertEqual(prompt_text("S", type="score", criteria=["lo", "hi"]), "S\n0: lo\n1: hi\nAnswer:")
