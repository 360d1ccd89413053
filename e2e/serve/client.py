"""client.py BASE_URL KEY SAMPLING_JSON: uses each mode through OpenAI's client, and prints what came back."""

import json
import sys
from typing import Any

import openai

base_url, key, sampling = sys.argv[1], sys.argv[2], json.loads(sys.argv[3])
# The strict client also checks each reply against the SDK's own types.
client = openai.OpenAI(base_url=base_url, api_key=key, _strict_response_validation=True)
model = client.models.with_raw_response.list().http_response.json()["data"][0]["id"]
chat = {"model": model, "messages": [{"role": "user", "content": "Name a fruit."}], "max_tokens": 6}
race = {**sampling, "race": {"k": 2, "probes": 1}}


def streamed(**fields: object) -> dict[str, Any]:
    with client.chat.completions.stream(**chat, **fields) as stream:
        stream.until_done()
        return stream.current_completion_snapshot.model_dump()


def refusal(other: openai.OpenAI, fields: dict[str, Any]) -> list[str | None]:
    try:
        other.chat.completions.create(**chat, n=2, extra_body=fields)
    except openai.APIStatusError as error:
        return [type(error).__name__, error.param]
    return []


replies = {
    "passed": client.chat.completions.create(**chat, extra_body=sampling).model_dump(),
    "raced": client.chat.completions.create(**chat, n=5, logprobs=True, extra_body=race).model_dump(),
    "late": streamed(n=5, logprobs=True, extra_body=race, stream_options={"include_usage": True}),
    "text": client.completions.create(model=model, prompt="Go", max_tokens=6, n=5, extra_body=race).model_dump(),
    "nash": client.chat.completions.create(**chat, n=3, extra_body={**sampling, "nash": {}}).model_dump(),
    "steered": streamed(extra_body={"steer": {"top_k": 259, "weight": 20}}),
    "refusals": [refusal(client, {"race": {"k": 3}}), refusal(client.with_options(api_key="wrong"), {})],
}
print(json.dumps(replies))
