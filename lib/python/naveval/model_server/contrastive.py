"""Scores an option by how well its caption matches the picture, as CLIP and SigLIP do."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Sequence

import torch
from torch.nn.functional import normalize

from .errors import InvalidRequest, check_length
from .lru_cache import LruCache
from .pictures import Picture
from .prompts import Prompt
from .tokenization import TokenChecker, check_distinct

# An embedding takes about 3 kB.
MAX_EMBEDDINGS = 16_384
TEXTS_PER_BATCH = 16


@dataclass(frozen=True)
class EncodedPicture:
    embedding: torch.Tensor
    tokens: int


class ContrastiveScorer:
    def __init__(self, network: Any, processor: Any, max_tokens: int) -> None:
        self.network = network
        self.processor = processor
        self.max_tokens = max_tokens
        self.checker = TokenChecker(processor.tokenizer)
        self.texts = LruCache(self.encode_texts, MAX_EMBEDDINGS)
        self.pictures = LruCache(self.encode_pictures, MAX_EMBEDDINGS, key=lambda picture: picture.digest)

    def count_tokens(self, text: str) -> int:
        return len(self.processor.tokenizer.encode(text, add_special_tokens=False))

    def count_picture_tokens(self, pictures: Sequence[Picture]) -> int:
        return sum(encoded.tokens for encoded in self.pictures.get(pictures))

    def fold_case(self, text: str) -> str:
        """SigLIP was trained on lower case, and not all of its tokenizers see to that."""
        return text.lower() if self.network.config.model_type.startswith("siglip") else text

    def encode_texts(self, texts: Sequence[str]) -> list[torch.Tensor]:
        self.checker.check_readable(texts)
        longest_tokens = max(len(self.processor.tokenizer.encode(text)) for text in texts)
        check_length(longest_tokens, self.max_tokens)
        embeddings: list[torch.Tensor] = []
        for start in range(0, len(texts), TEXTS_PER_BATCH):
            batch = list(texts[start : start + TEXTS_PER_BATCH])
            # SigLIP's embedding is that of the last position, so shorter padding would change it.
            inputs = self.processor.tokenizer(
                batch, padding="max_length", max_length=self.max_tokens, return_tensors="pt"
            )
            output = self.network.get_text_features(**inputs.to(self.network.device))
            embeddings.extend(normalize(output.pooler_output.float()))
        return embeddings

    @torch.inference_mode()
    def encode_pictures(self, pictures: Sequence[Picture]) -> list[EncodedPicture]:
        inputs = self.processor.image_processor([picture.decode() for picture in pictures], return_tensors="pt")
        output = self.network.get_image_features(**inputs.to(self.network.device, self.network.dtype))
        tokens = output.last_hidden_state.shape[1]
        return [EncodedPicture(embedding, tokens) for embedding in normalize(output.pooler_output.float())]

    def score_prompt(self, prompt: Prompt) -> list[float]:
        """The model's logits, without SigLIP's bias, which is the same for every option."""
        if prompt.pictures:
            subject = self.pictures.get(prompt.pictures)[0].embedding
        else:
            subject = self.texts.get([self.fold_case(prompt.state)])[0]
        texts = [self.fold_case(f"{prompt.question} {option}".strip()) for option in prompt.options]
        captions = self.texts.get(texts)
        check_distinct(prompt.options, map(self.checker.encode, texts))
        logits: list[float] = (torch.stack(captions) @ subject * self.network.logit_scale.float().exp()).tolist()
        return logits

    @torch.inference_mode()
    def score(self, prompts: Sequence[Prompt]) -> list[list[float]]:
        for prompt in prompts:
            if not prompt.is_caption:
                raise InvalidRequest(
                    "a contrastive model only matches captions, so each question must be a choice whose options "
                    "have no descriptions, and its instructions and the state must be text"
                )
            if len(prompt.pictures) > 1:
                raise InvalidRequest(f"a contrastive model takes one image: the request has {len(prompt.pictures)}")
        return [self.score_prompt(prompt) for prompt in prompts]
