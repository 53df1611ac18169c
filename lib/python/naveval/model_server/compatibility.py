"""What differs between releases of transformers."""

from __future__ import annotations

import inspect

from transformers import Cache, PreTrainedModel


def cache_arguments(network: PreTrainedModel, cache: Cache) -> dict[str, object]:
    """The arguments that make a forward pass read and extend a cache. Earlier releases call it `past_key_values`."""
    name = "cache" if "cache" in inspect.signature(network.forward).parameters else "past_key_values"
    return {name: cache, "use_cache": True}
