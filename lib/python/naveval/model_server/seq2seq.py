"""Scores an option as a sequence-to-sequence model's whole output, up to its end token."""

from __future__ import annotations

from typing import Sequence

import torch
from torch.nn.utils.rnn import pad_sequence
from transformers import DynamicCache, EncoderDecoderCache, PreTrainedModel, PreTrainedTokenizerBase
from transformers.modeling_outputs import BaseModelOutput

from .errors import check_length
from .prompts import Prompt
from .tokenization import TokenChecker, check_distinct

# Bounds memory, as each option in a batch has a copy of the prompt's keys and values.
OPTIONS_PER_BATCH = 16
# The label that transformers and torch leave out of a loss.
PADDING_LABEL = -100


class Seq2SeqScorer:
    def __init__(self, network: PreTrainedModel, tokenizer: PreTrainedTokenizerBase, max_tokens: int) -> None:
        self.network = network
        self.tokenizer = tokenizer
        self.max_tokens = max_tokens
        self.checker = TokenChecker(tokenizer)

    def count_tokens(self, text: str) -> int:
        return len(self.tokenizer.encode(text, add_special_tokens=False))

    def score_batch(self, encoded: BaseModelOutput, options: list[list[int]]) -> list[float]:
        rows = [torch.tensor(tokens, device=self.network.device) for tokens in options]
        labels = pad_sequence(rows, batch_first=True, padding_value=PADDING_LABEL)
        cache = EncoderDecoderCache(DynamicCache(), DynamicCache())
        caching = {"cache": cache, "use_cache": True}
        # The first step is the same for every option, and works out the prompt's keys and values once.
        first = self.network(encoder_outputs=encoded, decoder_input_ids=self.start_input(), **caching)
        logits = first.logits.expand(len(options), -1, -1)
        if labels.shape[1] > 1:
            cache.batch_repeat_interleave(len(options))
            rest = self.network(
                encoder_outputs=type(encoded)(last_hidden_state=encoded[0].expand(len(options), -1, -1)),
                # Padding comes last, so no token that is scored sees what stands in for it.
                decoder_input_ids=labels[:, :-1].clamp(min=0),
                **caching,
            )
            logits = torch.cat([logits, rest.logits], dim=1)
        losses = torch.nn.functional.cross_entropy(logits.float().flatten(0, 1), labels.flatten(), reduction="none")
        return [-float(loss) for loss in losses.view_as(labels).sum(dim=1)]

    def start_input(self) -> torch.Tensor:
        settings = self.network.generation_config
        token = settings.bos_token_id if settings.decoder_start_token_id is None else settings.decoder_start_token_id
        return torch.tensor([[token]], device=self.network.device)

    def score_prompt(self, prompt: Prompt) -> list[float]:
        """The encoder reads in both directions, so one question's state is of no use to the next."""
        self.checker.check_readable([prompt.text, *prompt.options])
        tokens = self.tokenizer.encode(prompt.text)
        options = self.tokenizer(text_target=list(prompt.options))["input_ids"]
        check_distinct(prompt.options, options)
        longest_tokens = max(len(sequence) for sequence in [tokens, *options])
        check_length(longest_tokens, self.max_tokens)
        encoded = self.network.get_encoder()(input_ids=torch.tensor([tokens], device=self.network.device))
        batches = [options[start : start + OPTIONS_PER_BATCH] for start in range(0, len(options), OPTIONS_PER_BATCH)]
        return [score for batch in batches for score in self.score_batch(encoded, batch)]

    @torch.inference_mode()
    def score(self, prompts: Sequence[Prompt]) -> list[list[float]]:
        return [self.score_prompt(prompt) for prompt in prompts]
