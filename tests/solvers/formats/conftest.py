import pytest

from solvers.catalogue import load_world


@pytest.fixture
def read(tmp_path):
    """Writes text or bytes to a file, and opens that as a world."""

    def read(content, name="world.txt", **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_world(tmp_path / name, **options)

    return read
