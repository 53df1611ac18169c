"""The failures that are the user's to mend. Each message follows "Cannot ... as"."""


class LoadError(Exception):
    """The model cannot be loaded."""


class InvalidRequest(Exception):
    """The request is one that the model can never answer."""


class RequestTooLong(InvalidRequest):
    def __init__(self, tokens: int, max_tokens: int) -> None:
        super().__init__(f"the model's context length is {max_tokens} tokens, and a question needs {tokens}")


def check_length(tokens: int, max_tokens: int) -> None:
    if tokens > max_tokens:
        raise RequestTooLong(tokens, max_tokens)
