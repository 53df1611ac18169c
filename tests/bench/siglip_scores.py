"""Prints SigLIP's score of each name for each picture, for `deno task bench`: siglip_scores.py NAME,NAME PICTURE..."""

from __future__ import annotations

import json
import sys
from typing import Any

import torch
import transformers
from PIL import Image

MODEL = "google/siglip-base-patch16-224"
BATCH = 8


def scores_of(names: list[str], paths: list[str]) -> list[list[float]]:
    """One row for each picture."""
    library: Any = transformers
    model = library.AutoModel.from_pretrained(MODEL)
    processor = library.AutoProcessor.from_pretrained(MODEL)
    texts = processor(text=[f"a photo of a {name}." for name in names], padding="max_length", return_tensors="pt")
    meanings = torch.nn.functional.normalize(model.text_model(**texts).pooler_output)
    rows: list[list[float]] = []
    for first in range(0, len(paths), BATCH):
        pictures = processor(images=[Image.open(path) for path in paths[first : first + BATCH]], return_tensors="pt")
        rows += (model.vision_model(**pictures).pooler_output @ meanings.T).tolist()
    return rows


with torch.inference_mode():
    print(json.dumps(scores_of(sys.argv[1].split(","), sys.argv[2:])))
