"""Debian's real DokuWiki on loopback, with its settings and pages in a temporary folder."""

import contextlib
import hashlib
import subprocess
from pathlib import Path

from tests.support.services import free_port, wait_for_port

PROGRAM = Path("/usr/share/dokuwiki")
MARK = "dokuwiki-addsite"  # a program that shows that the package is installed
FOLDERS = "pages attic media media_attic media_meta meta cache index locks tmp log".split()
PAGES = {
    "start": ("Welcome", "This is the wiki of the boat club. Read the rules before you sail."),
    "harbour": ("The harbour", "The harbour opens at six, and the gate is locked at midnight."),
    "boats:mooring": ("Mooring", "Tie up in the inner harbour with two lines and a spring."),
    "boats:engines": ("Engines", "Fuel is sold at the harbour office. Check the oil every week."),
    "safety": ("Safety", "Wear a jacket outside the harbour wall. Check the flares every year."),
    "cafe": ("Café", "The café by the harbour serves soup & <b>bread</b> until four."),
}


@contextlib.contextmanager
def running_dokuwiki(folder):
    """Yields its address. Settings that are added to `conf/local.php` apply at once."""
    folder = Path(folder)
    for name in ("conf", *(f"data/{each}" for each in FOLDERS)):
        (folder / name).mkdir(parents=True)
    (folder / "conf/local.php").write_text(
        f"<?php $conf['savedir'] = '{folder}/data'; $conf['title'] = 'Boat club';\n"
        "$conf['updatecheck'] = 0; $conf['dnslookups'] = 0;\n"
    )
    (folder / "conf/users.auth.php").write_text("")
    (folder / "conf/acl.auth.php").write_text("* @ALL 0\n")
    (folder / "first.php").write_text(f"<?php define('DOKU_CONF', '{folder}/conf/');")
    for name, (title, text) in PAGES.items():
        page = folder / "data/pages" / f"{name.replace(':', '/')}.txt"
        page.parent.mkdir(exist_ok=True)
        page.write_text(f"====== {title} ======\n\n{text}\n", "utf-8")
    php = ["php", "-d", f"auto_prepend_file={folder}/first.php"]
    php += ["-d", "opcache.enable=0"]  # or a change to the settings is missed for two seconds
    php += ["-d", f"session.save_path={folder}/data/tmp"]
    subprocess.run([*php, PROGRAM / "bin/indexer.php", "-q"], check=True, capture_output=True)
    port = free_port()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([*php, "-S", f"127.0.0.1:{port}", "-t", PROGRAM], **quiet) as process:
        try:
            wait_for_port(port, process)
            yield f"http://127.0.0.1:{port}"
        finally:
            process.kill()


def make_private(folder, user, password):
    """From now on, only that user may read any page but the first."""
    conf, hashed = Path(folder) / "conf", hashlib.md5(password.encode()).hexdigest()
    with (conf / "local.php").open("a") as settings:
        settings.write("$conf['useacl'] = 1;")
    (conf / "users.auth.php").write_text(f"{user}:{hashed}:{user}:{user}@example.org:user\n")
    (conf / "acl.auth.php").write_text("* @ALL 0\n* @user 1\nstart @ALL 1\n")
