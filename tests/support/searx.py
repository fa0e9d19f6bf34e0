"""Debian's real searx, with engines that ask only a loopback server."""

import contextlib
import json
import subprocess
from pathlib import Path

from tests.support.services import Reply, Services, as_json, free_port, wait_for_port

ENGINES = ("north", "south")


def _upstream(seen):
    if "nothing" in seen.query:
        return as_json({"items": []})
    if "allfail" in seen.query:
        return Reply(status=500)
    page = seen.fields["p"]
    urls = (f"https://example.org/shared/{page}", f"https://example.org/{seen.backend}/{page}")
    items = [{"url": url, "title": f"About {seen.query}", "content": "Café 日本語"} for url in urls]
    return as_json({"items": items})


@contextlib.contextmanager
def running_searx(folder):
    with Services() as upstream:
        port = free_port()
        for name in ENGINES:
            upstream.serve(name, _upstream)
        path = Path(folder) / "searx.yml"
        path.write_text(json.dumps(_settings(port, upstream.url)))  # JSON is YAML
        env = {"SEARX_SETTINGS_PATH": str(path), "PATH": "/usr/bin:/bin", "TMPDIR": str(folder)}
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(["searx-run"], env=env, **quiet) as process:
            try:
                wait_for_port(port, process)
                yield f"http://127.0.0.1:{port}"
            finally:
                process.kill()


def _settings(port, upstream):
    share = "/usr/share/python3-searx"
    queries = {"results_query": "items", **{f"{k}_query": k for k in ("url", "title", "content")}}
    engine = {"engine": "json_engine", "enable_http": True, "paging": True, "categories": "general"}
    return {
        "general": {"debug": False, "instance_name": "loopback"},
        "search": {
            **dict.fromkeys(("safe_search", "ban_time_on_fail", "max_ban_time_on_fail"), 0),
            **dict.fromkeys(("autocomplete", "default_lang"), ""),
            "prefer_configured_language": False,
        },
        "server": {
            **dict.fromkeys(("base_url", "image_proxy"), False),
            "port": port,
            "bind_address": "127.0.0.1",
            "secret_key": "loopback-only",
            "http_protocol_version": "1.1",
            "method": "GET",
        },
        "ui": {
            "static_path": f"{share}/static",
            "templates_path": f"{share}/templates",
            "default_theme": "simple",
            "default_locale": "",
        },
        "outgoing": {"request_timeout": 5.0, "useragent_suffix": ""},
        "locales": {"en": "English"},
        "doi_resolvers": {"none": "http://127.0.0.1/"},
        "default_doi_resolver": "none",
        "engines": [
            {
                **engine,
                **queries,
                "name": name,
                "shortcut": name[0],
                "search_url": f"{upstream}/{name}?q={{query}}&p={{pageno}}",
            }
            for name in ENGINES
        ],
    }
