"""Scores an option as the end of an answer. The user's turn before it holds the pictures and the state."""

from __future__ import annotations

import hashlib
import inspect
from dataclasses import dataclass
from typing import Any, Sequence

import torch

from .causal import log_likelihood, start_tokens_of, tokenize_options
from .errors import InvalidRequest, check_length
from .lru_cache import LruCache
from .pictures import Picture, digests_of
from .prefix_cache import PrefixCache
from .prompts import Prompt, completion_of
from .token_tree import Continuation
from .tokenization import TokenChecker
from .tree_scoring import can_score_as_tree, score_as_tree

# These read a picture's features as they would words. Others give them positions, masks or layers of their own.
TREE_MODEL_TYPES = ("idefics3", "llava", "smolvlm")
# A SmolVLM's features take about 200 kB a picture.
MAX_PICTURES = 256


@dataclass(frozen=True)
class Encoded:
    # The tokens that replace the pictures' placeholders in a prompt.
    tokens: list[int]
    # What the network's get_image_features() gave.
    output: Any


def feature_token(picture: Picture, index: int) -> int:
    """A stand-in for one of a picture's features, so that prompts share a prefix only if their pictures do."""
    return -int(hashlib.sha256(picture.digest + str(index).encode()).hexdigest(), 16)


class ImageTextScorer:
    """Takes a pass for each option, which suits every architecture."""

    def __init__(self, network: Any, processor: Any, max_tokens: int) -> None:
        self.network = network
        self.processor = processor
        self.tokenizer = processor.tokenizer
        self.max_tokens = max_tokens
        self.checker = TokenChecker(self.tokenizer)
        self.encoded = LruCache(lambda groups: [self.encode(group) for group in groups], MAX_PICTURES, digests_of)

    def count_tokens(self, text: str) -> int:
        return len(self.tokenizer.encode(text, add_special_tokens=False))

    def count_picture_tokens(self, pictures: Sequence[Picture]) -> int:
        return len(self.encoded.get([pictures])[0].tokens)

    def process(self, text: str, pictures: Sequence[Picture]) -> Any:
        images = [[picture.decode() for picture in pictures]] if pictures else None
        inputs = self.processor(text=[text], images=images, add_special_tokens=False, return_tensors="pt")
        return inputs.to(self.network.device, self.network.dtype)

    @torch.inference_mode()
    def encode(self, pictures: Sequence[Picture]) -> Encoded:
        inputs = self.process(self.processor.image_token * len(pictures), pictures)
        parameters = inspect.signature(self.network.get_image_features).parameters
        output = self.network.get_image_features(**{name: inputs[name] for name in parameters if name in inputs})
        # These are many times larger than the features.
        kept = {name: value for name, value in output.items() if name not in ("last_hidden_state", "hidden_states")}
        return Encoded(inputs["input_ids"][0].tolist(), type(output)(**kept))

    def text_of(self, prompt: Prompt) -> str:
        """The conversation up to the option, with one placeholder for each picture."""
        for placeholder in (self.processor.image_token, self.tokenizer.decode([self.network.config.image_token_id])):
            if placeholder and any(placeholder in text for text in (prompt.text, *prompt.options)):
                raise InvalidRequest(f'the text must not hold "{placeholder}", which this model takes for a picture')
        self.checker.check_readable([prompt.text, *map(completion_of, prompt.options)])
        content = [*({"type": "image"} for _ in prompt.pictures), {"type": "text", "text": prompt.state}]
        turn: str = self.processor.apply_chat_template(
            [{"role": "user", "content": content}], add_generation_prompt=True, tokenize=False
        )
        start = self.tokenizer.decode(start_tokens_of(self.tokenizer))
        space = " " if prompt.question and not turn[-1].isspace() else ""
        return f"{start}{turn.removeprefix(start)}{space}{prompt.question}"

    def score_prompt(self, prompt: Prompt) -> list[float]:
        text = self.text_of(prompt)
        features = {"image": self.encoded.get([prompt.pictures])[0].output} if prompt.pictures else None
        scores = []
        for option, continuation in zip(prompt.options, tokenize_options(self.tokenizer, text, prompt.options)):
            inputs = self.process(text + completion_of(option), prompt.pictures)
            check_length(inputs["input_ids"].shape[1], self.max_tokens)
            inputs.pop("pixel_values", None)
            targets = continuation.tokens[continuation.start :]
            output = self.network(
                **inputs, mm_encoder_outputs=features, logits_to_keep=len(targets) + 1, use_cache=False
            )
            scores.append(log_likelihood(output.logits[0, :-1], targets))
        return scores

    @torch.inference_mode()
    def score(self, prompts: Sequence[Prompt]) -> list[list[float]]:
        return [self.score_prompt(prompt) for prompt in prompts]


class ImageTextTreeScorer(ImageTextScorer):
    """Scores all of a request's options in one pass, which starts after the longest prefix that it has read."""

    def __init__(self, network: Any, processor: Any, max_tokens: int) -> None:
        super().__init__(network, processor, max_tokens)
        self.prefixes = PrefixCache()

    @staticmethod
    def suits(network: Any, max_tokens: int) -> bool:
        return network.config.model_type in TREE_MODEL_TYPES and can_score_as_tree(network, max_tokens)

    def count_picture_tokens(self, pictures: Sequence[Picture]) -> int:
        return sum(len(encoded.tokens) for encoded in self.encoded.get([[picture] for picture in pictures]))

    def tokenize(self, prompt: Prompt, embeddings: dict[int, torch.Tensor]) -> list[Continuation]:
        """Also adds the features of the prompt's pictures to `embeddings`, under their stand-in tokens."""
        image_token = self.network.config.image_token_id
        parts = self.text_of(prompt).split(self.processor.image_token)
        expanded = parts[0]
        stand_ins: list[int] = []
        for picture, part in zip(prompt.pictures, parts[1:], strict=True):
            [encoded] = self.encoded.get([[picture]])
            expanded += self.tokenizer.decode(encoded.tokens, clean_up_tokenization_spaces=False) + part
            [features] = encoded.output.pooler_output
            tokens = [feature_token(picture, index) for index in range(len(features))]
            embeddings.update(zip(tokens, features))
            stand_ins += tokens
        continuations = []
        for continuation in tokenize_options(self.tokenizer, expanded, prompt.options):
            unused = iter(stand_ins)
            replaced = tuple(next(unused) if token == image_token else token for token in continuation.tokens)
            continuations.append(Continuation(replaced, continuation.start))
        return continuations

    @torch.inference_mode()
    def score(self, prompts: Sequence[Prompt]) -> list[list[float]]:
        embeddings: dict[int, torch.Tensor] = {}
        continuations = [continuation for prompt in prompts for continuation in self.tokenize(prompt, embeddings)]
        check_length(max(len(continuation.tokens) for continuation in continuations), self.max_tokens)
        scores = iter(score_as_tree(self.network, continuations, self.prefixes, embeddings))
        return [[next(scores) for _ in prompt.options] for prompt in prompts]
