import pytest

from rig import TOYS


@pytest.fixture(scope="session")
def write_sweep(tmp_path_factory):
    """Writes a sweep file in a new folder, beside a toy curve's toy.toml."""

    def write(text, encoding="utf-8"):
        folder = tmp_path_factory.mktemp("sweep")
        (folder / "toy.toml").write_text(TOYS["prime"].curve.to_toml())
        (folder / "sweep.toml").write_bytes(text.encode(encoding))
        return folder / "sweep.toml"

    return write
