"""Refuses text that a tokenizer would lose, since the model would be scored on a question that it never read.

A tokenizer may fold white space, letter case and accents, or drop punctuation as SigLIP's does, so long as the options
stay apart. It may not turn anything into its unknown token, or drop a letter or a digit.
"""

from __future__ import annotations

import json
from typing import Any, Iterable, Sequence

from .errors import InvalidRequest, LoadError

NEEDS_TOKENIZER = "it must have a tokenizer, which tokenizer.save_pretrained() writes beside the weights"
MAX_SHOWN = 8
MAX_SHOWN_CHARACTERS = 40


def quote(text: str) -> str:
    return json.dumps(text[:MAX_SHOWN_CHARACTERS], ensure_ascii=False)


class TokenChecker:
    def __init__(self, tokenizer: Any) -> None:
        self.tokenizer = tokenizer
        self.kept_characters: set[str] = set()

    def encode(self, text: str) -> list[int]:
        return list(self.tokenizer.encode(text, add_special_tokens=False))

    def has_unknown(self, text: str) -> bool:
        unknown = self.tokenizer.unk_token
        # GPT-2's unknown token is its end token, which a text may spell out.
        return bool(unknown) and self.tokenizer.unk_token_id in self.encode(text.replace(unknown, " "))

    def is_dropped(self, character: str) -> bool:
        return character.isalnum() and not self.tokenizer.decode(self.encode(character)).strip()

    def lost_parts(self, text: str) -> list[str]:
        """The characters that are lost, or else the words."""
        if self.has_unknown(text):
            words = [word for word in dict.fromkeys(text.split()) if self.has_unknown(word)]
            characters = [one for one in dict.fromkeys("".join(words) or text) if self.has_unknown(one)]
            return characters or words or [text]
        dropped = sorted(filter(self.is_dropped, set(text) - self.kept_characters))
        self.kept_characters |= set(text) - set(dropped)
        return dropped

    def check_readable(self, texts: Iterable[str]) -> None:
        lost = self.lost_parts(" ".join(texts))
        if lost:
            shown = " ".join(quote(part) for part in lost[:MAX_SHOWN])
            raise InvalidRequest(
                f"the model's tokenizer cannot read {shown}: choose another model, or an agent and a scene "
                "that it can read"
            )


def check_distinct(options: Sequence[str], encoded: Iterable[Sequence[int]]) -> None:
    seen: dict[tuple[int, ...], str] = {}
    for option, tokens in zip(options, encoded, strict=True):
        other = seen.setdefault(tuple(tokens), option)
        if other != option:
            raise InvalidRequest(
                f"the model's tokenizer cannot tell the options {quote(other)} and {quote(option)} apart: "
                "rename one, or choose another model"
            )


def check_tokenizer(tokenizer: Any, config: Any) -> None:
    # For a folder with no tokenizer, transformers makes up one that has only special tokens.
    if TokenChecker(tokenizer).lost_parts("yes no"):
        raise LoadError(f'{NEEDS_TOKENIZER}: it has none that can read "yes" and "no"')
    model_tokens = getattr(config.get_text_config(), "vocab_size", None)
    if model_tokens and tokenizer.vocab_size - len(tokenizer.added_tokens_decoder) > model_tokens:
        raise LoadError(f"its tokenizer must fit the model's {model_tokens} tokens: it has {tokenizer.vocab_size}")
