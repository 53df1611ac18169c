"""Loads a model through transformers, and gives it the scorer that fits it."""

from __future__ import annotations

import sys
from typing import Any, Callable

import huggingface_hub
import torch
import transformers
from packaging.version import Version

from .causal import CausalScorer
from .contrastive import ContrastiveScorer
from .device import choose_device, choose_dtype
from .errors import LoadError
from .model import CONTRASTIVE_METHOD, Model
from .packages import check_packages
from .revision import find_revision
from .score_cache import CachedScorer
from .seq2seq import Seq2SeqScorer

# Earlier releases may call the `cache` argument `past_key_values`, and would ignore it.
MIN_TRANSFORMERS = "5.27"
# For a model with no limit of its own, such as T5. Attention's memory grows with the square of the length.
DEFAULT_MAX_TOKENS = 4096
TOKENIZER_PACKAGES = {"siglip": ("sentencepiece", "protobuf")}


def check_version() -> None:
    if Version(transformers.__version__) < Version(MIN_TRANSFORMERS):
        raise LoadError(
            f"transformers must be version {MIN_TRANSFORMERS} or later, and is {transformers.__version__}: "
            f"run: {sys.executable} -m pip install --upgrade transformers"
        )


def quieten_libraries() -> None:
    transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    huggingface_hub.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    if not sys.stderr.isatty():
        transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]


def load_network(loader: Any, name: str, source: dict[str, Any], device: str, dtype: str) -> Any:
    network, report = loader.from_pretrained(name, dtype=getattr(torch, dtype), output_loading_info=True, **source)
    # transformers fills in missing weights at random, which would pass for a poor model.
    if report["missing_keys"]:
        raise LoadError(f'it must be a whole model: it has no weights for "{min(report["missing_keys"])}"')
    return network.to(device).eval()


def load_processor(name: str, source: dict[str, Any], model_type: str) -> Any:
    check_packages(("pillow", *TOKENIZER_PACKAGES.get(model_type, ())))
    loader: Any = transformers.AutoProcessor
    # torchvision resizes a little differently, and scores must not depend on whether it is installed.
    return loader.from_pretrained(name, backend="pil", **source)


def load_model(name: str, wanted_revision: str | None, on_progress: Callable[[str], None]) -> Model:
    check_version()
    quieten_libraries()
    device = choose_device()
    dtype = choose_dtype(device)
    on_progress("finding the weights")
    revision = find_revision(name, wanted_revision)
    # A model's own code is never run.
    source: dict[str, Any] = {"revision": revision, "trust_remote_code": False}
    config = transformers.AutoConfig.from_pretrained(name, **source)
    on_progress(f"fetching and reading the weights ({device}, {dtype})")
    max_tokens = getattr(config.get_text_config(), "max_position_embeddings", None) or DEFAULT_MAX_TOKENS
    if type(config) in transformers.MODEL_FOR_ZERO_SHOT_IMAGE_CLASSIFICATION_MAPPING:
        processor = load_processor(name, source, config.model_type)
        network = load_network(transformers.AutoModelForZeroShotImageClassification, name, source, device, dtype)
        if not hasattr(network, "logit_scale"):
            raise LoadError(f'a contrastive model must have a logit_scale: "{config.model_type}" has none')
        matcher = ContrastiveScorer(network, processor, max_tokens)
        return Model(name, revision, dtype, CachedScorer(matcher), CONTRASTIVE_METHOD, matcher.count_picture_tokens)
    tokenizer = transformers.AutoTokenizer.from_pretrained(name, **source)
    loader = transformers.AutoModelForSeq2SeqLM if config.is_encoder_decoder else transformers.AutoModelForCausalLM
    network = load_network(loader, name, source, device, dtype)
    scorer_class = Seq2SeqScorer if config.is_encoder_decoder else CausalScorer
    return Model(name, revision, dtype, CachedScorer(scorer_class(network, tokenizer, max_tokens)))
