"""Scores an option as the words with which a causal model would go on from the prompt."""

from __future__ import annotations

from typing import Sequence

import torch
from transformers import PreTrainedModel, PreTrainedTokenizerBase

from .errors import check_length
from .prefix_cache import PrefixCache
from .prompts import TERMINATOR, Prompt, completion_of
from .token_tree import Continuation, common_length
from .tokenization import TokenChecker, check_distinct
from .tree_scoring import can_score_as_tree, score_as_tree


def start_tokens_of(tokenizer: PreTrainedTokenizerBase) -> list[int]:
    """Some tokenizers also add an end token, which must not come between a prompt and its option."""
    first_token = tokenizer.encode(TERMINATOR)[0]
    return [first_token] if first_token == tokenizer.bos_token_id else []


def tokenize_options(
    tokenizer: PreTrainedTokenizerBase, text: str, options: Sequence[str], start_tokens: Sequence[int] = ()
) -> list[Continuation]:
    """Tokenizes each option together with the text, since a word's tokens depend on what comes before it."""
    texts = [text, *(text + completion_of(option) for option in options)]
    encoded = tokenizer(texts, add_special_tokens=False)["input_ids"]
    alone, *completed = [(*start_tokens, *tokens) for tokens in encoded]
    check_distinct(options, completed)
    start = max(1, common_length(alone, *completed))
    return [Continuation(tokens, start) for tokens in completed]


def log_likelihood(logits: torch.Tensor, tokens: Sequence[int]) -> float:
    """Of the tokens that the last rows of `logits` predict."""
    targets = torch.tensor(tokens, device=logits.device)
    return -float(torch.nn.functional.cross_entropy(logits[-len(tokens) :].float(), targets, reduction="sum"))


class CausalScorer:
    def __init__(self, network: PreTrainedModel, tokenizer: PreTrainedTokenizerBase, max_tokens: int) -> None:
        self.network = network
        self.tokenizer = tokenizer
        self.max_tokens = max_tokens
        self.checker = TokenChecker(tokenizer)
        self.prefixes = PrefixCache()
        self.start_tokens = start_tokens_of(tokenizer)

    def count_tokens(self, text: str) -> int:
        return len(self.tokenizer.encode(text, add_special_tokens=False))

    def tokenize(self, prompt: Prompt) -> list[Continuation]:
        self.checker.check_readable([prompt.text, *map(completion_of, prompt.options)])
        return tokenize_options(self.tokenizer, prompt.text, prompt.options, self.start_tokens)

    def score_alone(self, continuation: Continuation) -> float:
        """The slow way, which suits every architecture."""
        inputs = torch.tensor([continuation.inputs], device=self.network.device)
        logits = self.network(input_ids=inputs, use_cache=False).logits[0]
        return log_likelihood(logits, continuation.tokens[continuation.start :])

    @torch.inference_mode()
    def score(self, prompts: Sequence[Prompt]) -> list[list[float]]:
        continuations = [continuation for prompt in prompts for continuation in self.tokenize(prompt)]
        longest_tokens = max(len(continuation.tokens) for continuation in continuations)
        check_length(longest_tokens, self.max_tokens)
        if can_score_as_tree(self.network, longest_tokens):
            scores = iter(score_as_tree(self.network, continuations, self.prefixes, {}))
        else:
            scores = (self.score_alone(continuation) for continuation in continuations)
        return [[next(scores) for _ in prompt.options] for prompt in prompts]
