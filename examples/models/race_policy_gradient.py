"""Takes one policy-gradient step in PyTorch on a raced group from `theoremkit serve`.

Serve the weights that you train, unquantised, then run this with openai, torch and transformers installed:

    llama-server --parallel 8 --model smollm2-instruct-f32.gguf
    theoremkit serve --upstream http://127.0.0.1:8080
    python race_policy_gradient.py http://127.0.0.1:8400/v1 HuggingFaceTB/SmolLM2-135M-Instruct [QUESTION]
"""

import sys

import torch
from openai import OpenAI
from openai.types.chat.chat_completion import Choice
from transformers import AutoModelForCausalLM, PreTrainedModel

LEARNING_RATE = 1e-4
# In nats a token, on average. It allows for 16-bit arithmetic, but not for 8-bit weights.
MOST_DISAGREEMENT = 0.02


def reward(choice: Choice) -> float:
    return -len(choice.message.content) / 100


def logprobs(model: PreTrainedModel, choice: Choice) -> torch.Tensor:
    """Of each token that was sampled, the end token included."""
    ids = torch.tensor([choice.prompt_token_ids + choice.token_ids])
    logits = model(ids).logits[0, len(choice.prompt_token_ids) - 1 : -1]
    return logits.log_softmax(-1).gather(1, torch.tensor(choice.token_ids)[:, None])[:, 0]


def advantages(choices: list[Choice], race: dict) -> list[float]:
    """Leave-one-out advantages, with each pair divided by its chance of being kept. They include the weights."""

    def chance(one: Choice, other: Choice) -> float:
        if one.role == other.role == "probe":
            return race["probe_pair_probability"]
        return 1 / (one.weight * other.weight)

    return [
        sum((reward(one) - reward(other)) / chance(one, other) for other in choices if other is not one)
        / (race["n"] - 1)
        for one in choices
    ]


def main(base_url: str, weights: str, question: str = "Name a fruit.") -> None:
    model = AutoModelForCausalLM.from_pretrained(weights, dtype=torch.float32)
    group = OpenAI(base_url=base_url, api_key="unused").chat.completions.create(
        model=weights,
        messages=[{"role": "user", "content": question}],
        max_tokens=32,
        n=8,
        seed=1,  # To repeat this one step. In training, no two races should share a seed.
        extra_body={"race": {"k": 4}},
    )
    for choice in group.choices:
        if choice.tokens_reason:
            sys.exit(choice.tokens_reason)
        print(f"{choice.role:6} weight {choice.weight:g}, {len(choice.token_ids):2} tokens: {choice.message.content!r}")

    ours = [logprobs(model, choice) for choice in group.choices]
    served = torch.tensor([logprob for choice in group.choices for logprob in choice.token_logprobs])
    errors = (torch.cat(ours).detach() - served).abs()
    print(f"{len(errors)} log-probabilities differ by {errors.mean():.5f} on average, and {errors.max():.5f} at most.")
    if errors.mean() > MOST_DISAGREEMENT:
        sys.exit("The server does not seem to run these weights.")

    gains = torch.tensor(advantages(group.choices, group.race))

    def loss(each: list[torch.Tensor]) -> torch.Tensor:
        # Dividing by the kept choices or tokens, and not by n, would undo the weights.
        return -(gains * torch.stack([tokens.sum() for tokens in each])).sum() / group.race["n"]

    before = loss(ours)
    before.backward()
    torch.optim.SGD(model.parameters(), lr=LEARNING_RATE).step()
    with torch.no_grad():
        after = loss([logprobs(model, choice) for choice in group.choices])
    print(f"One step took the loss from {before.item():.4f} to {after.item():.4f}.")


if __name__ == "__main__":
    if len(sys.argv) not in (3, 4):
        sys.exit(__doc__)
    main(*sys.argv[1:])
