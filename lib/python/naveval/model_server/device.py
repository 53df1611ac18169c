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


def has_native_bfloat16(device: str) -> bool:
    if device == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    # torch has no public test for this.
    is_supported = getattr(torch.cpu, "_is_avx512_bf16_supported", lambda: False)
    return device == "cpu" and bool(is_supported())


def choose_dtype(device: str) -> str:
    """bfloat16 is several times faster where the hardware has it, and slower elsewhere. float16 overflows in T5."""
    chosen = os.environ.get(DTYPE_VARIABLE) or ("bfloat16" if has_native_bfloat16(device) else "float32")
    if chosen not in DTYPES:
        raise LoadError(f'{DTYPE_VARIABLE} must be {" or ".join(DTYPES)}: got "{chosen}"')
    return chosen
