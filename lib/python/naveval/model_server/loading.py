"""Loads a model through transformers, and gives it the scorer that fits it."""

from __future__ import annotations

import inspect
import sys
from dataclasses import dataclass, replace
from typing import Any, Callable

import huggingface_hub
import torch
import transformers
from packaging.version import Version

from .adapter import Adapter, find_adapter, is_adapter
from .architecture import check_writes_text, max_tokens_of
from .causal import CausalScorer
from .contrastive import ContrastiveScorer
from .device import choose_device, choose_dtype
from .errors import LoadError
from .image_text import TREE_MODEL_TYPES, ImageTextScorer, ImageTextTreeScorer
from .model import CONTRASTIVE_METHOD, IMAGE_TEXT_METHOD, METHOD, Model, Scorer
from .name import Name, parse_name
from .onednn import use_onednn
from .packages import check_packages
from .revision import find_revision, is_folder
from .score_cache import CachedScorer
from .seq2seq import Seq2SeqScorer
from .tokenization import NEEDS_TOKENIZER, check_tokenizer

# Earlier releases may call the `cache` argument `past_key_values`, and would ignore it.
MIN_TRANSFORMERS = "5.27"
TOKENIZER_PACKAGES = {"siglip": ("sentencepiece", "protobuf")}
PILLOW_MODEL_TYPES = ("clip", "siglip", "siglip2", *TREE_MODEL_TYPES)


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


@dataclass(frozen=True)
class Source:
    """Where a model's files are, and how its weights are to be held."""

    name: str
    revision: str
    device: str
    dtype: str
    adapter: Adapter | None = None

    def load(self, loader: Any, **options: object) -> Any:
        # A model's own code is never run.
        return loader.from_pretrained(self.name, revision=self.revision, trust_remote_code=False, **options)

    def load_network(self, loader: Any) -> Any:
        options = {"dtype": getattr(torch, self.dtype), "output_loading_info": True, "ignore_mismatched_sizes": True}
        network, report = self.load(loader, **options)
        # transformers fills these in at random, which would pass for a poor model.
        if report["missing_keys"]:
            raise LoadError(f'it must be a whole model: it has no weights for "{min(report["missing_keys"])}"')
        if report["mismatched_keys"]:
            key, *_ = min(report["mismatched_keys"])
            raise LoadError(f'its weights must fit its config.json: "{key}" has another shape')
        if self.adapter:
            network = self.adapter.merge_into(network)
        return network.to(self.device).eval()

    def model(self, scorer: Scorer, method: str, count_picture_tokens: Any = None) -> Model:
        cached = CachedScorer(scorer)
        return Model(self.name, self.revision, self.device, self.dtype, cached, method, count_picture_tokens)


def load_text_model(source: Source, config: Any) -> Model:
    check_writes_text(config)
    try:
        tokenizer = source.load(transformers.AutoTokenizer)
    except (OSError, TypeError, ValueError) as error:
        raise LoadError(f"{NEEDS_TOKENIZER}: transformers raised {type(error).__name__}: {error}") from error
    check_tokenizer(tokenizer, config)
    loader = transformers.AutoModelForSeq2SeqLM if config.is_encoder_decoder else transformers.AutoModelForCausalLM
    scorer_class = Seq2SeqScorer if config.is_encoder_decoder else CausalScorer
    return source.model(scorer_class(source.load_network(loader), tokenizer, max_tokens_of(config, tokenizer)), METHOD)


def load_processor(source: Source, config: Any) -> Any:
    model_type = config.model_type
    check_packages(("pillow", *TOKENIZER_PACKAGES.get(model_type, ())))
    # SmolVLM2's own processor needs torchvision and num2words for video. It lays out a picture as this one does.
    loader = transformers.Idefics3Processor if model_type == "smolvlm" else transformers.AutoProcessor
    # torchvision resizes a little differently, and would make scores depend on whether it is installed.
    options = {"backend": "pil"} if model_type in PILLOW_MODEL_TYPES else {}
    try:
        processor = source.load(loader, **options)
        tokenizer = processor.tokenizer
    except (AttributeError, OSError, TypeError, ValueError) as error:
        rule = "it must have a tokenizer and an image processor, which processor.save_pretrained() writes"
        raise LoadError(f"{rule}: transformers raised {type(error).__name__}: {error}") from error
    check_tokenizer(tokenizer, config)
    return processor


def load_contrastive_model(source: Source, config: Any) -> Model:
    processor = load_processor(source, config)
    network = source.load_network(transformers.AutoModelForZeroShotImageClassification)
    if not hasattr(network, "logit_scale"):
        raise LoadError(f'a contrastive model must have a logit_scale: "{config.model_type}" has none')
    use_onednn(network)
    scorer = ContrastiveScorer(network, processor, max_tokens_of(config, processor.tokenizer))
    return source.model(scorer, CONTRASTIVE_METHOD, scorer.count_picture_tokens)


def load_image_text_model(source: Source, config: Any) -> Model:
    processor = load_processor(source, config)
    # A base model has no turn to put a picture in.
    if not processor.chat_template:
        return load_text_model(source, config)
    if hasattr(processor.image_processor, "do_image_splitting"):
        processor.image_processor.do_image_splitting = False
    network = source.load_network(transformers.AutoModelForImageTextToText)
    use_onednn(network)
    max_tokens = max_tokens_of(config, processor.tokenizer)
    scorer_class = ImageTextTreeScorer if ImageTextTreeScorer.suits(network, max_tokens) else ImageTextScorer
    scorer = scorer_class(network, processor, max_tokens)
    return source.model(scorer, IMAGE_TEXT_METHOD, scorer.count_picture_tokens)


def takes_picture_features(config: Any) -> bool:
    networks: Any = transformers.MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING
    if config.is_encoder_decoder or type(config) not in networks:
        return False
    parameters = inspect.signature(networks[type(config)].forward).parameters
    return {"mm_encoder_outputs", "logits_to_keep"} <= parameters.keys()


def load_source(source: Source, on_progress: Callable[[str], None]) -> Model:
    config = source.load(transformers.AutoConfig)
    on_progress(f"fetching and reading the weights ({source.device}, {source.dtype})")
    if type(config) in transformers.MODEL_FOR_ZERO_SHOT_IMAGE_CLASSIFICATION_MAPPING:
        return load_contrastive_model(source, config)
    if takes_picture_features(config):
        return load_image_text_model(source, config)
    return load_text_model(source, config)


def check_folder_pin(name: Name, revision: str) -> None:
    if name.revision and is_folder(name.path) and not revision.startswith(name.revision):
        raise LoadError(f'its files must have the hash "{name.revision}": they have "{revision[:12]}"')


def load_model(text: str, earlier_revision: str | None, on_progress: Callable[[str], None]) -> Model:
    """`earlier_revision` is that of a run which is resumed. It comes before the name's, as a branch may have moved."""
    check_version()
    quieten_libraries()
    name = parse_name(text)
    device = choose_device()
    dtype = choose_dtype(device, name.dtype)
    on_progress("finding the weights")
    if is_adapter(name.path):
        adapter = find_adapter(name.path, earlier_revision)
        revision = adapter.revision()
        source = Source(adapter.base, adapter.base_revision, device, dtype, adapter)
    else:
        revision = find_revision(name.path, earlier_revision or name.revision)
        source = Source(name.path, revision, device, dtype)
    check_folder_pin(name, revision)
    model = load_source(source, on_progress)
    if name.method not in (None, model.method):
        raise LoadError(f'its scoring method must be "{model.method}": got "{name.method}"')
    return replace(model, name=name.path, revision=revision)
