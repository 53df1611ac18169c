"""A System One server for open weights, which naveval starts for `--model hf:NAME`."""
