"""Where a model runs, and in what precision."""

from __future__ import annotations

import os

import torch

from .errors import LoadError

DEVICE_VARIABLE = "NAVEVAL_HF_DEVICE"
DTYPE_VARIABLE = "NAVEVAL_HF_DTYPE"
DTYPES = ("float32", "bfloat16", "float16")


def default_device() -> str:
    if torch.cuda.is_available():
        return "cuda"
    return "mps" if torch.backends.mps.is_available() else "cpu"


def choose_device() -> str:
    device = os.environ.get(DEVICE_VARIABLE) or default_device()
    try:
        torch.ones(1, device=device).item()
    except Exception as error:
        rule = f"{DEVICE_VARIABLE} must be a device that torch can use here, such as cpu, cuda:0 or mps"
        raise LoadError(f'{rule}: got "{device}"') from error
    return device


def choose_dtype(device: str, pinned: str | None) -> str:
    """Every CPU gets float32, so that a result repeats on another machine. float16 is no default: T5 overflows it."""
    has_bfloat16_gpu = device.startswith("cuda") and torch.cuda.is_bf16_supported(including_emulation=False)
    chosen = pinned or os.environ.get(DTYPE_VARIABLE) or ("bfloat16" if has_bfloat16_gpu else "float32")
    if chosen not in DTYPES:
        setting = "its precision" if pinned else DTYPE_VARIABLE
        raise LoadError(f'{setting} must be one of {", ".join(DTYPES)}: got "{chosen}"')
    return chosen
