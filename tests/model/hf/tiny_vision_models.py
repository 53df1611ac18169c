"""Builds tiny models that see, with random weights."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import torch
import transformers
from tiny_models import CONFIGS, PIECES, build_tokenizer

CONTRASTIVE = ("clip", "siglip")
IMAGE_TEXT = ("idefics3", "smolvlm", "llava", "gemma3")
CAPTION_TOKENS = 64
TEMPLATE = (
    "User:{% for part in messages[0].content %}{{ 'PLACEHOLDER' if part.type == 'image' else part.text }}{% endfor %}"
    "{{ '\\nAssistant:' if add_generation_prompt }}"
)
LAYERS = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 2, "num_attention_heads": 4}
VISION = {**LAYERS, "image_size": 16, "patch_size": 4, "initializer_range": 0.3}
SQUARE = {"height": 16, "width": 16}
library: Any = transformers


def build_contrastive(architecture: str) -> tuple[Any, Any]:
    tokenizer = build_tokenizer("t5")
    text = {**LAYERS, "vocab_size": len(PIECES), "max_position_embeddings": CAPTION_TOKENS, "eos_token_id": 1}
    config = library.AutoConfig.for_model(architecture, text_config=text, vision_config=VISION)
    network = library.AutoModel.from_config(config)
    network.logit_scale.data.fill_(3)
    processor_class = library.CLIPProcessor if architecture == "clip" else library.SiglipProcessor
    return network, processor_class(library.SiglipImageProcessorPil(size=SQUARE), tokenizer)


def build_image_text(architecture: str) -> tuple[Any, Any]:
    marks = {"image_token": "<image>", "boi_token": "<start>", "eoi_token": "<end>"}
    tokenizer = build_tokenizer(architecture, extra_special_tokens=marks)
    template = TEMPLATE.replace("PLACEHOLDER", "<start>" if architecture == "gemma3" else "<image>")
    text = {**CONFIGS["llama"], "vocab_size": len(PIECES) + 8, "pad_token_id": 0, "head_dim": 8}
    settings: dict[str, Any] = {"image_token_id": tokenizer.image_token_id}
    if architecture == "gemma3":
        settings = {"image_token_index": tokenizer.image_token_id, "mm_tokens_per_image": 4, "initializer_range": 0.3}
        processor = library.Gemma3Processor(library.Gemma3ImageProcessorPil(size=SQUARE), tokenizer, template, 4)
    elif architecture == "llava":
        images = library.SiglipImageProcessorPil(size=SQUARE)
        processor = library.LlavaProcessor(images, tokenizer, 4, "default", template, num_additional_image_tokens=1)
    else:
        images = library.Idefics3ImageProcessorPil(size={"longest_edge": 32}, max_image_size={"longest_edge": 16})
        processor = library.Idefics3Processor(images, tokenizer, 4, template)
    config = library.AutoConfig.for_model(architecture, text_config=text, vision_config=dict(VISION), **settings)
    network = library.AutoModelForImageTextToText.from_config(config)
    # Some start at zero, which would leave the model blind.
    for weights in network.parameters():
        weights.data += 0.1 * torch.randn_like(weights)
    return network, processor


def save_vision_model(architecture: str, folder: Path) -> tuple[Any, Any]:
    """Writes a model and its processor to a folder, and gives both."""
    torch.manual_seed(0)
    network, processor = (build_contrastive if architecture in CONTRASTIVE else build_image_text)(architecture)
    network.save_pretrained(folder)
    processor.save_pretrained(folder)
    return network.eval(), processor
