"""What stands in a panel while its job runs. assets/jobs.mjs keeps it up to date."""

from typing import Any

from dash import html

from nodelens.workspace.jobs import Job


def job_card(job: Job) -> html.Div:
    stopped = job.state == "cancelled"
    action: dict[str, Any] = {"data-action": "forget" if stopped else "cancel"}
    marks: dict[str, Any] = {"data-job": job.id, "data-state": "cancelled" if stopped else "running"}
    return html.Div(
        [
            html.Span(f"{job.title}: cancelled" if stopped else f"{job.title}…"),
            html.Button("Run again" if stopped else "Cancel", className="tool", **action),
            None if stopped else html.Progress(max="1"),
        ],
        className="job",
        role="status",
        **marks,
    )
