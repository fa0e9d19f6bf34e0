"""A copy of the minimal Debian root that scripts/deb-test makes, and commands run inside it."""

import shutil
import subprocess
from pathlib import Path

HOME = "/home/ann"
PATH = "/usr/sbin:/usr/bin:/sbin:/bin"
# The mounts end with the command, so the copy can always be deleted safely.
ENTER = """root=$1 user=$2 shared=$3; shift 3
mount -t proc proc "$root/proc"
for folder in $shared; do mkdir -p "$root$folder"; mount --bind "$folder" "$root$folder"; done
exec chroot --userspec="$user" "$root" "$@"
"""
NOBODY = 65534  # it owns the sockets of the tests' sway


class Root:
    def __init__(self, minimal, folder):
        self.folder = Path(folder)
        subprocess.run(["cp", "-a", minimal, folder], check=True)
        for name in ("etc/hosts", "etc/resolv.conf"):
            shutil.copyfile(f"/{name}", self.folder / name)
        (self.folder / "usr/sbin/policy-rc.d").write_text("#!/bin/sh\nexit 101\n")  # no daemons
        (self.folder / "usr/sbin/policy-rc.d").chmod(0o755)
        self.run("install", "-d", "-o", str(NOBODY), HOME)
        self.run("apt-get", "update")

    def run(self, *command):
        """As root."""
        env = {"PATH": PATH, "DEBIAN_FRONTEND": "noninteractive", "LANG": "C.UTF-8"}
        whole = [*self._enter("0:0", ""), *command]
        done = subprocess.run(whole, env=env, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout[-3000:] + done.stderr
        return done.stdout

    def put(self, file):
        """Returns its path inside."""
        shutil.copyfile(file, self.folder / "tmp" / Path(file).name)
        return f"/tmp/{Path(file).name}"

    def install(self, *packages):
        return self.run("apt-get", "install", "-y", "--no-install-recommends", *packages)

    def as_user(self, desktop):
        """The start of a command that runs on that desktop, with the platform's own folders."""
        sockets = Path(desktop.env.get("WAYLAND_DISPLAY", "/tmp/.X11-unix/X")).parent
        unset = ["-uSEEKPANE_HOME", "-uXDG_RUNTIME_DIR", "-uADB", "-uSEEKPANE_KDECONNECT"]
        enter = self._enter(f"{NOBODY}:{NOBODY}", str(sockets))
        return ["env", f"PATH={PATH}", *enter, "env", *unset, f"HOME={HOME}"]

    def close(self):
        shutil.rmtree(self.folder)

    def _enter(self, user, shared):
        return ["unshare", "--mount", "sh", "-ec", ENTER, "sh", str(self.folder), user, shared]
