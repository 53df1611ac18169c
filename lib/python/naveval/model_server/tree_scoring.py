"""Scores all of a request's options together. A mask lets each token see only its own prompt and option."""

from __future__ import annotations

import inspect
from collections import defaultdict
from typing import Any, Mapping, Sequence

import torch
from transformers import DynamicCache, PreTrainedModel

from .prefix_cache import PrefixCache
from .token_tree import Continuation, TokenTree, common_length

# Bounds the memory that one pass takes for its mask and its logits.
TOKENS_PER_PASS = 512


def changes_rope_factors(config: Any, tokens: int) -> bool:
    """Past its first context length, LongRoPE turns every position differently, so no shorter prompt's keys fit."""
    parameters = getattr(config, "rope_parameters", None) or {}
    # Some models have a set for each type of layer.
    sets = [one for one in (parameters, *parameters.values()) if isinstance(one, dict)]
    return any(one.get("rope_type") == "longrope" and tokens > one["original_max_position_embeddings"] for one in sets)


def can_score_as_tree(network: PreTrainedModel, longest_tokens: int) -> bool:
    """The mask must be all that decides what a token sees: no recurrent layer, ALiBi or window may have a say."""
    config = network.config.get_text_config()
    layer_types = set(getattr(config, "layer_types", None) or ())
    window_tokens = getattr(config, "sliding_window", None) or longest_tokens
    return (
        network.is_backend_compatible()  # type: ignore[no-untyped-call]
        and {"position_ids", "logits_to_keep"} <= inspect.signature(network.forward).parameters.keys()
        and not getattr(network, "_is_stateful", False)
        and layer_types <= {"full_attention", "sliding_attention"}
        and longest_tokens <= window_tokens
        and not changes_rope_factors(config, longest_tokens)
    )


def inputs_of(
    network: PreTrainedModel, tokens: list[int], embeddings: Mapping[int, torch.Tensor]
) -> dict[str, torch.Tensor]:
    """`embeddings` has those of the tokens that are not in the vocabulary, such as a picture's."""
    ids = torch.tensor([[0 if token in embeddings else token for token in tokens]], device=network.device)
    if not embeddings:
        return {"input_ids": ids}
    embedded = network.get_input_embeddings()(ids)
    for index, token in enumerate(tokens):
        if token in embeddings:
            embedded[0, index] = embeddings[token]
    return {"inputs_embeds": embedded}


def run_pass(
    network: PreTrainedModel,
    tree: TokenTree,
    cache: DynamicCache,
    span: range,
    nodes: list[int],
    embeddings: Mapping[int, torch.Tensor],
) -> torch.Tensor:
    """Adds a span of the tree to the cache, and gives the next token's log-probabilities at some of its nodes."""
    device = network.device
    is_hidden = ~tree.visibility(span.start, span.stop)
    mask = torch.zeros(is_hidden.shape, dtype=network.dtype).masked_fill(is_hidden, torch.finfo(network.dtype).min)
    logits: torch.Tensor = network(
        **inputs_of(network, tree.tokens[span.start : span.stop], embeddings),
        position_ids=torch.tensor([tree.positions[span.start : span.stop]], device=device),
        attention_mask=mask[None, None].to(device),
        logits_to_keep=torch.tensor([node - span.start for node in nodes], dtype=torch.long, device=device),
        cache=cache,
        use_cache=True,
    ).logits
    return logits[0].float().log_softmax(dim=-1)


def score_as_tree(
    network: PreTrainedModel,
    continuations: Sequence[Continuation],
    prefixes: PrefixCache,
    embeddings: Mapping[int, torch.Tensor],
) -> list[float]:
    tree = TokenTree(continuation.inputs for continuation in continuations)
    # For each node, the continuations that it is scored for, each with the token that comes next.
    targets: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for index, continuation in enumerate(continuations):
        path = tree.paths[continuation.inputs]
        for position in range(continuation.start, len(continuation.tokens)):
            targets[path[position - 1]].append((index, continuation.tokens[position]))

    # A cache holds no logits, so it can stand in only for the tokens before the first that is scored.
    unscored = [continuation.tokens[: continuation.start - 1] for continuation in continuations]
    trunk = unscored[0][: common_length(*set(unscored))]
    cache = prefixes.longest_match(trunk)
    scores = [0.0] * len(continuations)
    for start in range(cache.get_seq_length(), len(tree.tokens), TOKENS_PER_PASS):
        span = range(start, min(start + TOKENS_PER_PASS, len(tree.tokens)))
        nodes = [node for node in span if node in targets]
        for node, log_probabilities in zip(nodes, run_pass(network, tree, cache, span, nodes, embeddings).cpu()):
            for index, token in targets[node]:
                scores[index] += float(log_probabilities[token])
    prefixes.store(trunk, cache)
    return scores
