"""Prints what a causal model reads, and is scored on, for each question of the request bodies in its arguments."""

from __future__ import annotations

import json
import sys

from naveval.model_server.prompts import build_prompt, completion_of
from naveval.model_server.request import parse_request

for body in sys.argv[1:]:
    request = parse_request(json.loads(body))
    for question in request.questions.values():
        prompt = build_prompt(request.state, question)
        print(json.dumps({"prompt": prompt.text, "completions": list(map(completion_of, prompt.options))}))
