"""Serving the deployments of `prefect.yaml` from one process, with no work pool."""

import asyncio
from collections.abc import Callable
from pkgutil import resolve_name
from typing import Any

import yaml
from prefect.client.orchestration import get_client
from prefect.client.schemas.actions import DeploymentScheduleCreate
from prefect.client.schemas.responses import DeploymentResponse
from prefect.deployments.runner import RunnerDeployment
from prefect.events import DeploymentEventTrigger
from prefect.runner import Runner
from prefect.schedules import Schedule
from prefect.types.entrypoint import EntrypointType

from blocks import register_blocks
from rentaldue.bundled import DEPLOYMENTS

POLL_SECONDS = 2
RUNS_AT_ONCE = 4


def serve_deployments(when_ready: Callable[[], None]) -> None:
    """Runs until interrupted, and then pauses the schedules so that missed runs do not pile up."""
    register_blocks()
    runner = Runner("rentaldue", query_seconds=POLL_SECONDS, limit=RUNS_AT_ONCE)
    with get_client(sync_client=True) as client:
        existing = {(each.entrypoint, each.name): each for each in client.read_deployments()}
    for spec in yaml.safe_load(DEPLOYMENTS.read_bytes())["deployments"]:
        runner.add_deployment(_deployment(spec, existing.get((spec["entrypoint"], spec["name"]))))
    when_ready()
    asyncio.run(runner.start())


def _deployment(spec: dict[str, Any], existing: DeploymentResponse | None) -> RunnerDeployment:
    """Schedules and parameters are set only once: after that they are the user's to edit."""
    if existing:
        parameters = existing.parameters
        kept = set(DeploymentScheduleCreate.model_fields)
        schedules = [
            DeploymentScheduleCreate(**each.model_dump(include=kept)) for each in existing.schedules
        ]
    else:
        parameters = spec.get("parameters", {})
        schedules = [
            DeploymentScheduleCreate.from_schedule(Schedule(**each))
            for each in spec.get("schedules", ())
        ]
    return RunnerDeployment.from_flow(
        resolve_name(spec["entrypoint"]),
        spec["name"],
        description=spec["description"],
        parameters=parameters,
        schedules=schedules,
        triggers=[DeploymentEventTrigger(**each) for each in spec.get("triggers", ())],
        concurrency_limit=spec.get("concurrency_limit"),
        entrypoint_type=EntrypointType.MODULE_PATH,
    )
