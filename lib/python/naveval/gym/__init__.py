"""naveval/Navigate-v0: the simulator that `naveval eval` drives, for training. docs/gymnasium.md describes it."""
