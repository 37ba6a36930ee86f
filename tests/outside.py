"""The `openssl` command, as an oracle."""

import shutil
import subprocess

import pytest


def openssl(*arguments: object, stdin: bytes = b"") -> bytes:
    """Its output. Skips the calling test if it is absent, and fails the test if the command does."""
    if shutil.which("openssl") is None:
        pytest.skip("the openssl command is absent")
    done = subprocess.run(["openssl", *map(str, arguments)], input=stdin, capture_output=True, check=False)
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout
