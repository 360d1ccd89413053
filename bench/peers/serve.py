"""Answers calls from python-peer.ts, one line of JSON each way."""

import json
import os
import sys
from collections.abc import Callable


def serve(*functions: Callable[..., object]) -> None:
    by_name = {function.__name__: function for function in functions}
    # Native peers print to standard output, so the replies get a descriptor of their own.
    with os.fdopen(os.dup(1), "w") as replies:
        os.dup2(2, 1)
        for line in sys.stdin:
            call = json.loads(line)
            print(json.dumps(by_name[call["name"]](**call["keywords"])), file=replies, flush=True)
