"""scripts/setup with the real apt, which is given a folder of its own and no sources."""

import os
import subprocess

import pytest

from tests.conftest import need
from tests.support.services import ROOT

# Only this apt takes it for installed, so the script asks for it and nothing is unpacked.
STATUS = "Package: made-up\nStatus: install ok installed\nVersion: 1\nArchitecture: all\n"


@pytest.fixture
def install(tmp_path):
    need("apt-get", "dpkg-query")
    for folder in (
        "etc/apt/apt.conf.d",
        "var/lib/apt/lists",
        "var/lib/dpkg",
        "var/cache/apt/archives",
    ):
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "etc/apt/sources.list").touch()
    (status := tmp_path / "var/lib/dpkg/status").write_text(STATUS)
    (tmp_path / "apt.conf").write_text(f'Dir "{tmp_path}/"; Dir::State::status "{status}";\n')
    (tmp_path / "sudo").write_text('#!/bin/sh\nexec "$@"\n')
    (tmp_path / "sudo").chmod(0o755)
    env = {"PATH": f"{tmp_path}:{os.environ['PATH']}", "APT_CONFIG": str(tmp_path / "apt.conf")}

    def start(package):
        command = ["bash", "-c", f"source scripts/setup; apt_install {package}"]
        return subprocess.Popen(command, cwd=ROOT, env=env, stderr=subprocess.PIPE, text=True)

    return start


@pytest.mark.parametrize("lock", ["var/lib/apt/lists/lock", "var/lib/dpkg/lock-frontend"])
def test_it_waits_for_apts_lock_and_says_so_once(install, tmp_path, lock):
    with (tmp_path / lock).open("w") as held:
        os.lockf(held.fileno(), os.F_LOCK, 0)
        script = install("made-up")
        assert script.stderr.readline() == "Installing system packages with apt: made-up\n"
        assert script.stderr.readline().startswith("Waiting for another program")
        assert script.poll() is None
    assert "Waiting" not in script.communicate(timeout=60)[1]
    assert script.returncode == 0


def test_any_other_failure_ends_it_with_apts_words(install):
    script = install("not-anywhere")
    assert "Unable to locate package not-anywhere" in script.communicate(timeout=60)[1]
    assert script.returncode == 1
