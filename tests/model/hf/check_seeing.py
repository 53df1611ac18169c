"""Checks the scorers of models that see against a plain forward pass."""

from __future__ import annotations

import base64
import io
import random
import sys
import unittest
from dataclasses import replace
from pathlib import Path
from typing import Any
from unittest import mock

import PIL.Image
import torch
from check_scoring import OPTIONS, load
from naveval.model_server import tree_scoring
from naveval.model_server.answers import answer_request
from naveval.model_server.errors import InvalidRequest, LoadError
from naveval.model_server.loading import quieten_libraries
from naveval.model_server.lru_cache import LruCache
from naveval.model_server.pictures import Picture
from naveval.model_server.prompts import Prompt
from naveval.model_server.request import parse_request
from tiny_vision_models import CAPTION_TOKENS, CONTRASTIVE, IMAGE_TEXT, save_vision_model


def noise(seed: int, width: int, height: int) -> Picture:
    file = io.BytesIO()
    PIL.Image.frombytes("RGB", (width, height), random.Random(seed).randbytes(3 * width * height)).save(file, "PNG")
    return Picture(file.getvalue())


FIRST = noise(1, 20, 20)
SECOND = noise(2, 30, 12)
KIND = Prompt("What is it?", "It is a", OPTIONS, (FIRST,))
REQUESTS = [
    [KIND, replace(KIND, question="It is by the")],
    [replace(KIND, pictures=(SECOND,))],
    [replace(KIND, state="Look again.", question="")],
    [replace(KIND, pictures=())],
]
PAIRS = [[replace(KIND, pictures=pair)] for pair in [(FIRST, SECOND), (SECOND, FIRST), (FIRST, FIRST)]]
CHOICE = {"type": "choice", "instructions": "It is a", "criteria": {"bed": None, "sofa": None}}


def plain_logits(network: Any, processor: Any, prompt: Prompt) -> Any:
    texts = [prompt.state, *(f"{prompt.question} {option}".strip() for option in prompt.options)]
    if network.config.model_type == "siglip":
        texts = [text.lower() for text in texts]
    image = (prompt.pictures or (FIRST,))[0].decode()
    inputs = processor(text=texts, images=image, padding="max_length", max_length=CAPTION_TOKENS, return_tensors="pt")
    output = network(**inputs)
    if prompt.pictures:
        return (output.logits_per_image[0, 1:] - getattr(network, "logit_bias", 0)).tolist()
    return (output.text_embeds[1:] @ output.text_embeds[0] * network.logit_scale.exp()).tolist()


def plain_likelihood(network: Any, processor: Any, prompt: Prompt, option: str) -> float:
    answer = f"Assistant: {prompt.question}".strip()
    text = f"User:{processor.image_token * len(prompt.pictures)}{prompt.state}\n{answer} {option}."
    images = [[picture.decode() for picture in prompt.pictures]] if prompt.pictures else None
    unsplit = {"do_image_splitting": False} if hasattr(processor.image_processor, "do_image_splitting") else {}
    inputs = processor(text=[text], images=images, add_special_tokens=True, return_tensors="pt", **unsplit)
    scored_tokens = len(processor.tokenizer.encode(f" {option}.", add_special_tokens=False))
    labels = inputs["input_ids"].clone()
    labels[:, :-scored_tokens] = -100
    return -float(network(**inputs, labels=labels).loss) * scored_tokens


def ask(name: str, images: list[bytes], question: object = CHOICE, state: object = "What is it?") -> Any:
    body = {"state": state, "images": [base64.b64encode(png).decode() for png in images], "questions": {"q": question}}
    return answer_request(load(name), parse_request(body))


class SeeingTest(unittest.TestCase):
    built: dict[str, tuple[Any, Any]]

    @classmethod
    def setUpClass(cls) -> None:
        quieten_libraries()
        cls.built = {name: save_vision_model(name, Path(name)) for name in (*CONTRASTIVE, *IMAGE_TEXT)}

    @torch.inference_mode()
    def plain_scores(self, name: str, prompt: Prompt) -> Any:
        if name in CONTRASTIVE:
            return plain_logits(*self.built[name], prompt)
        return [plain_likelihood(*self.built[name], prompt, option) for option in prompt.options]

    def test_scores_are_those_of_a_plain_pass_and_depend_on_the_picture(self) -> None:
        for name in self.built:
            scorer = load(name).scorer
            for index, request in enumerate(REQUESTS if name in CONTRASTIVE else REQUESTS + PAIRS):
                with self.subTest(model=name, request=index):
                    expected = [self.plain_scores(name, prompt) for prompt in request]
                    torch.testing.assert_close(scorer.score(request), expected, atol=1e-3, rtol=0)
            first, second = torch.tensor(scorer.score([KIND, *REQUESTS[1]]))
            self.assertGreater(float((first - second).abs().max()), 0.01, name)

    def test_each_picture_is_read_once(self) -> None:
        for name, (network, _) in self.built.items():
            scorer = load(name).scorer
            owner = type(network if name in CONTRASTIVE else network.model)
            read = owner.get_image_features
            with mock.patch.object(owner, "get_image_features", autospec=True, side_effect=read) as reading:
                for request in REQUESTS:
                    scorer.score(request)
            self.assertEqual(reading.call_count, 2, name)

    def test_a_later_question_starts_after_the_picture(self) -> None:
        scorer = load("smolvlm").scorer
        with mock.patch.object(tree_scoring, "run_pass", wraps=tree_scoring.run_pass) as run_pass:
            for prompt in (KIND, *REQUESTS[1], replace(KIND, question="By the")):
                scorer.score([prompt])
        first, other, later = [call.args[3].start for call in run_pass.call_args_list]
        self.assertEqual(first, 0)
        self.assertGreater(later, other + len(KIND.state))

    def test_usage_counts_the_picture(self) -> None:
        for name, tokens in {"siglip": 16, "llava": 16}.items():
            seen, unseen = [ask(name, images)["usage"]["input_tokens"] for images in ([FIRST.png], [])]
            self.assertEqual(seen - unseen, tokens)

    def test_what_a_model_cannot_read_is_refused(self) -> None:
        refusals: list[tuple[str, tuple[Any, ...]]] = [
            ("only matches captions", ("siglip", [FIRST.png], {"type": "noul", "instructions": "A bed?"})),
            ("only matches captions", ("siglip", [FIRST.png], {"type": "score", "criteria": ["far", "near"]})),
            ("only matches captions", ("siglip", [FIRST.png], {**CHOICE, "criteria": {"bed": "soft"}})),
            ("takes one image", ("siglip", [FIRST.png, SECOND.png])),
            ("context length is 64", ("siglip", [FIRST.png], {**CHOICE, "instructions": "x" * 64})),
            ("context length is 64", ("siglip", [], CHOICE, "x" * 64)),
            ("context length is 2048", ("smolvlm", [FIRST.png], CHOICE, "x" * 2048)),
            ("context length is 2048", ("gemma3", [FIRST.png], CHOICE, "x" * 2048)),
            ("takes for a picture", ("smolvlm", [FIRST.png], CHOICE, "An <image>")),
            ("must be a whole PNG", ("smolvlm", [FIRST.png[:100]])),
        ]
        for message, arguments in refusals:
            with self.subTest(message), self.assertRaisesRegex(InvalidRequest, message):
                ask(*arguments)

    def test_missing_packages_are_named_at_once(self) -> None:
        absent = mock.patch.dict(sys.modules, {"PIL": None, "sentencepiece": None})
        with absent, self.assertRaisesRegex(LoadError, "-m pip install pillow sentencepiece$"):
            load("siglip")

    def test_a_cache_drops_what_was_used_longest_ago(self) -> None:
        compute = mock.Mock(side_effect=lambda items: items)
        cache: LruCache[str, str] = LruCache(compute, 2)
        for items in ("aba", "c", "ab"):
            self.assertEqual(cache.get(items), list(items))
        self.assertEqual([call.args[0] for call in compute.call_args_list], [["a", "b"], ["c"], ["b"]])
