"""What a model's config says of the text that it can score."""

from __future__ import annotations

import re
from typing import Any

import transformers

from .errors import LoadError

# For a model with no limit of its own. Attention's memory grows with the square of the length.
DEFAULT_MAX_TOKENS = 4096
LIMIT_FIELDS = ("max_position_embeddings", "max_seq_len", "n_ctx")
# A tokenizer with no limit gives a huge number.
MAX_REAL_LIMIT = 10**9
# These read in both directions, though transformers lists them only as causal.
BIDIRECTIONAL_MODEL_TYPES = ("bert-generation", "cpmant", "xlnet")
# Where the output layer is tied to the input's, such a model loads with no missing weights.
OTHER_HEAD = re.compile(r"For(\w*Classification|QuestionAnswering)$")


def max_tokens_of(config: Any, tokenizer: Any) -> int:
    text_config = config.get_text_config()
    for field in LIMIT_FIELDS:
        if limit := getattr(text_config, field, None):
            return int(limit)
    # T5's positions are relative, so it reads well past the 512 tokens that its tokenizer names.
    if hasattr(text_config, "relative_attention_num_buckets") or tokenizer.model_max_length > MAX_REAL_LIMIT:
        return DEFAULT_MAX_TOKENS
    return int(tokenizer.model_max_length)


def sees_later_tokens(config: Any) -> bool:
    if type(config) in transformers.MODEL_FOR_MASKED_LM_MAPPING or config.model_type in BIDIRECTIONAL_MODEL_TYPES:
        return not (getattr(config, "is_decoder", False) or getattr(config, "causal", False))
    text_config = config.get_text_config()
    is_bidirectional = getattr(text_config, "use_bidirectional_attention", None) in (True, "all")
    return is_bidirectional or getattr(text_config, "is_causal", None) is False


def check_writes_text(config: Any) -> None:
    """transformers loads BERT as a causal model too, and it would then see the tokens that it is scored on."""
    rule = "it must be a causal or sequence-to-sequence language model"
    if config.is_encoder_decoder:
        networks = transformers.MODEL_FOR_SEQ_TO_SEQ_CAUSAL_LM_MAPPING
    elif sees_later_tokens(config):
        raise LoadError(f'{rule}: "{config.model_type}" is a masked model or an encoder, which sees the answer')
    else:
        networks = transformers.MODEL_FOR_CAUSAL_LM_MAPPING
    saved_as = (config.architectures or [config.model_type])[0]
    if type(config) not in networks or OTHER_HEAD.search(saved_as):
        raise LoadError(f'{rule}: got "{saved_as}"')
