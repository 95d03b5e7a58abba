"""Runs `uv pip install` with the package index that pip uses. By itself, uv reads none of pip's settings.

The settings go into environment variables and not into flags, since an index's address may hold a password.
"""

import ast
import os
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

UV_VARIABLES = {
    "index-url": "UV_INDEX_URL",
    "extra-index-url": "UV_EXTRA_INDEX_URL",
    "find-links": "UV_FIND_LINKS",
    "trusted-host": "UV_INSECURE_HOST",
    "constraint": "UV_CONSTRAINT",
    "cert": "SSL_CERT_FILE",
    "client-cert": "SSL_CLIENT_CERT",
    "proxy": "ALL_PROXY",
    "timeout": "UV_HTTP_TIMEOUT",
    "default-timeout": "UV_HTTP_TIMEOUT",
}
SECTIONS = ("global", "install", ":env:")  # each overrules those before it


def python_with_pip() -> str:
    """Return this environment's Python if it has pip, and otherwise the one that made the environment.

    A new environment borrows that pip if it can, since getting its own takes seconds.
    """
    if find_spec("pip"):
        return sys.executable
    maker = str(Path(sys.executable).resolve())
    if subprocess.run([maker, "-c", "import pip"], capture_output=True).returncode == 0:
        return maker
    subprocess.run([sys.executable, "-m", "ensurepip"], check=True, stdout=subprocess.DEVNULL)
    return sys.executable


def pip_settings() -> dict[str, str]:
    """Return the settings that ``pip install`` would obey, from its files and from the environment."""
    command = [python_with_pip(), "-m", "pip", "config", "list"]
    listing = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    settings = {}
    for section in SECTIONS:
        for line in listing.splitlines():
            key, _, value = line.partition("=")
            if key.startswith(f"{section}."):
                settings[key.removeprefix(f"{section}.")] = ast.literal_eval(value)
    return settings


def uv_variables(settings: dict[str, str]) -> dict[str, str]:
    variables = {}
    for name, variable in UV_VARIABLES.items():
        if values := settings.get(name, "").split():
            separator = "," if name == "find-links" else " "
            variables[variable] = separator.join(values)
    if "UV_EXTRA_INDEX_URL" in variables:
        # pip takes the best version from any index, and uv would stop at the first that has the package.
        variables["UV_INDEX_STRATEGY"] = "unsafe-best-match"
    if "UV_HTTP_TIMEOUT" in variables:
        variables["UV_HTTP_TIMEOUT"] = str(round(float(variables["UV_HTTP_TIMEOUT"])))
    return variables


def found_uv() -> str:
    """Return the path of uv. If the machine has none, pip fetches it into this environment."""
    own = Path(sys.executable).with_name("uv")
    if own.exists():
        return str(own)
    if elsewhere := shutil.which("uv"):
        return elsewhere
    print("Fetching the installer uv ...", file=sys.stderr)
    command = [python_with_pip(), "-m", "pip", "--python", sys.executable, "install", "--quiet", "uv"]
    if subprocess.call(command):
        sys.exit("pip can't fetch uv. Install uv, or run `pip install .` in an environment of your own.")
    return str(own)


if __name__ == "__main__":
    settings = pip_settings()
    command = [found_uv(), "pip", "install", "--python", sys.executable, *sys.argv[1:]]
    if settings.get("no-index", "").lower() in ("1", "true", "yes", "on"):
        command.append("--no-index")
    # What the user has set for uv itself comes first.
    sys.exit(subprocess.call(command, env=uv_variables(settings) | dict(os.environ)))
