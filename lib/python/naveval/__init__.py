"""The Python side of naveval. Importing it registers naveval/Navigate-v0, but needs only the standard library."""

from contextlib import suppress

with suppress(ImportError):
    import gymnasium

    gymnasium.register(
        "naveval/Navigate-v0",
        entry_point="naveval.gym.env:NavigateEnv",
        vector_entry_point="naveval.gym.vector:NavigateVectorEnv",
    )
