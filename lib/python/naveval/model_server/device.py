"""Where a model runs, and in what precision."""

from __future__ import annotations

import os

import torch

from .errors import LoadError

DTYPE_VARIABLE = "NAVEVAL_HF_DTYPE"
DTYPES = ("float32", "bfloat16")


def choose_device() -> str:
    if torch.cuda.is_available():
        return "cuda"
    return "mps" if torch.backends.mps.is_available() else "cpu"


def choose_dtype(device: str) -> str:
    """Every CPU gets float32, so that a result repeats on another machine. float16 overflows in T5."""
    has_bfloat16_gpu = device == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)
    chosen = os.environ.get(DTYPE_VARIABLE) or ("bfloat16" if has_bfloat16_gpu else "float32")
    if chosen not in DTYPES:
        raise LoadError(f'{DTYPE_VARIABLE} must be {" or ".join(DTYPES)}: got "{chosen}"')
    return chosen
