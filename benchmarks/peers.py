"""One job under another tool: `peers.py TOOL BASE_URL PROMPTS_JSON`.

It sends each prompt, 16 at a time, and fails unless every reply is the expected one. It imports
nothing of rentaldue's, so it can run in an environment that holds only the peers.
"""

import asyncio
import json
import os
import sys
import tempfile
from pathlib import Path

MODEL = "gpt-4o-mini"
WORKERS = 16
ANSWER = json.dumps(
    {
        "payment_ids": [],
        "condition": None,
        "amount_due_cents": 100,
        "verdict": "DUE-AND-MISSED",
        "citation": None,
        "why": "No line counts.",
        "confidence": 0.7,
    }
)


def bare_httpx(url: str, prompts: list[str]) -> int:
    import httpx

    waiting = iter(prompts)

    async def worker(client: httpx.AsyncClient) -> int:
        right = 0
        for prompt in waiting:
            body = {"model": MODEL, "messages": [{"role": "user", "content": prompt}]}
            reply = (await client.post("/chat/completions", json=body)).raise_for_status().json()
            right += reply["choices"][0]["message"]["content"] == ANSWER
        return right

    async def work() -> int:
        async with httpx.AsyncClient(base_url=url, timeout=60, trust_env=False) as client:
            return sum(await asyncio.gather(*(worker(client) for _ in range(WORKERS))))

    return asyncio.run(work())


def pydantic_evals(url: str, prompts: list[str]) -> int:
    os.environ.update(PYDANTIC_AI_NO_VERSION_CHECK="1", PYDANTIC_AI_NO_BANNER="1")
    from pydantic_ai import Agent
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.providers.openai import OpenAIProvider
    from pydantic_evals import Case, Dataset
    from pydantic_evals.evaluators import EqualsExpected

    agent = Agent(OpenAIChatModel(MODEL, provider=OpenAIProvider(base_url=url, api_key="mock")))

    async def ask(prompt: str) -> str:
        return (await agent.run(prompt)).output

    cases = [Case(inputs=prompt, expected_output=ANSWER) for prompt in prompts]
    dataset = Dataset(name="speed", cases=cases, evaluators=[EqualsExpected()])
    report = dataset.evaluate_sync(ask, max_concurrency=WORKERS, progress=False)
    return sum(case.assertions["EqualsExpected"].value for case in report.cases)


def inspect_ai(url: str, prompts: list[str]) -> int:
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(OPENAI_API_KEY="mock", XDG_DATA_HOME=scratch, XDG_CACHE_HOME=scratch)
        from inspect_ai import Task, eval
        from inspect_ai.dataset import Sample
        from inspect_ai.scorer import match

        samples = [Sample(input=prompt, target=ANSWER) for prompt in prompts]
        (log,) = eval(
            Task(dataset=samples, scorer=match(location="exact", ignore_case=False)),
            model=f"openai/{MODEL}",
            model_base_url=url,
            model_args={"responses_api": False},
            max_connections=WORKERS,
            max_retries=0,
            log_dir=scratch,
            display="none",
            ctl_server=False,
        )
        accuracy = log.results.scores[0].metrics["accuracy"].value
        return round(accuracy * log.results.completed_samples)


TOOLS = {"httpx": bare_httpx, "pydantic-evals": pydantic_evals, "inspect-ai": inspect_ai}

if __name__ == "__main__":
    tool, base_url, path = sys.argv[1:]
    asked = json.loads(Path(path).read_bytes())
    sys.exit(TOOLS[tool](base_url, asked) != len(asked))
