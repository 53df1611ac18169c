"""Has oneDNN multiply float32 matrices. torch leaves them to MKL, which is slower on an AMD CPU."""

from __future__ import annotations

import platform

import torch


class OneDnnLinear(torch.nn.Linear):
    def forward(self, input: torch.Tensor) -> torch.Tensor:
        if input.numel() == 0:
            return super().forward(input)
        return super().forward(input.to_mkldnn()).to_dense()


def use_onednn(network: torch.nn.Module) -> None:
    is_available = torch.backends.mkldnn.is_available()  # type: ignore[no-untyped-call]
    if not is_available or platform.machine().lower() not in ("x86_64", "amd64"):
        return
    for layer in network.modules():
        if type(layer) is torch.nn.Linear and layer.weight.is_cpu and layer.weight.dtype == torch.float32:
            layer.__class__ = OneDnnLinear
