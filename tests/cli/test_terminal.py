"""What the commands print suits any terminal."""

from rig import command


def test_a_name_that_the_terminal_cannot_show_is_escaped(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    (tmp_path / "toy.toml").write_text('format = 1\nname = "toë"\np = 17\na = 2\nb = 2\n', "utf-8")
    assert "to\\xeb" in command("curves", tmp_path / "toy.toml").stdout
