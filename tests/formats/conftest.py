import pytest

import nodelens as nl


@pytest.fixture
def read(tmp_path):
    """Reads text or bytes from a file, whose name by default says nothing."""

    def read(content, name="data.txt", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return nl.read(tmp_path / name, **options)

    return read
