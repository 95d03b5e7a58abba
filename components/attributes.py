"""HTML attributes whose names aren't Python's, as keywords for a component."""

from typing import Any


def labelled(label: str) -> dict[str, Any]:
    """Return the attribute by which a screen reader names a control that shows no label."""
    return {"aria-label": label}


def marked(**marks: Any) -> dict[str, Any]:
    """Return the data attributes by which a module in assets finds an element."""
    return {f"data-{name}": value for name, value in marks.items()}
