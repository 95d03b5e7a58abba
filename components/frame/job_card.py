"""What stands in a panel while its job runs. assets/jobs.mjs keeps it up to date."""

from dash import html

from nodelens.components.attributes import marked
from nodelens.workspace.jobs import Job


def job_card(job: Job) -> html.Div:
    stopped = job.state == "cancelled"
    return html.Div(
        [
            html.Span(f"{job.title}: cancelled" if stopped else f"{job.title}…"),
            html.Button(
                "Run again" if stopped else "Cancel",
                className="tool",
                **marked(action="forget" if stopped else "cancel"),
            ),
            None if stopped else html.Progress(max="1"),
        ],
        className="job",
        role="status",
        **marked(job=job.id, state="cancelled" if stopped else "running"),
    )
