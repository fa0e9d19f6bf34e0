import asyncio
import errno
import shutil

import pytest

from engine.answers.model import installer
from engine.answers.model.files import SIZE
from engine.base.errors import SeekpaneError
from tests.support.model import BERLIN, POPULATION, damage, hub
from tests.support.pages import PROSE, html
from tests.support.proxy import Proxy
from tests.support.services import Reply, Services


def left_in(home):
    return sorted(each.name for each in home.glob("model*/**/*"))


def test_it_is_downloaded_only_when_asked_for_and_only_once(cli, services, model, home, tmp_path):
    services.serve("model", hub())
    file = tmp_path / "berlin.html"
    file.write_text(html(f"<p>{POPULATION}</p>{PROSE}"))

    def ask():
        return cli("ask", BERLIN, "--from", file, "--format", "json")

    assert "not installed" in cli("model").stdout
    assert ask().json["method"] == "words"
    assert not services.seen
    for _ in range(2):
        done = cli("model", "install")
        assert done.returncode == 0 and "is installed" in done.stdout
    assert len(services.seen) == 2
    answer = ask().json
    assert (answer["method"], answer["quotes"][0]["text"]) == ("model", POPULATION)

    damage(home / "model/model.safetensors")
    done = ask()
    assert done.json["method"] == "words" and "damaged" in done.json["message"]
    assert cli("model", "remove").returncode == 0
    assert not left_in(home)


def test_a_damaged_model_is_named_and_installing_mends_it(cli, services, model, home):
    assert cli("model", "install", "--from", model).returncode == 0
    assert not services.seen
    damage(home / "model/model.safetensors")
    done = cli("model")
    assert done.returncode == 3 and "damaged: model.safetensors" in done.stderr
    services.serve("model", hub())
    assert cli("model", "install").returncode == 0
    assert left_in(home) == ["model.safetensors", "tokenizer.json"]


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda reply: reply.but(body=reply.body[:-1] + b"?"), "expected checksum"),
        (lambda reply: reply.but(body=reply.body + b"?"), "expected checksum"),
        (lambda reply: reply.but(breaks="cut-off"), "cut off"),
        (lambda _: Reply(status=404), "HTTP 404"),
    ],
)
def test_a_bad_download_installs_nothing(cli, services, model, home, change, said):
    services.serve("model", hub(change))
    done = cli("model", "install")
    assert done.returncode == 3 and said in done.stderr and "--from FOLDER" in done.stderr
    assert not left_in(home)


@pytest.mark.parametrize(
    ("content", "said"),
    [(None, "is missing"), (b"{}", "checksum"), (b"version https://git-lfs.github.com/", "LFS")],
)
def test_a_wrong_folder_leaves_the_installed_model_alone(cli, model, home, tmp_path, content, said):
    shutil.copytree(model, home / "model")
    shutil.copy(model / "tokenizer.json", tmp_path)
    if content:
        (tmp_path / "model.safetensors").write_bytes(content)
    done = cli("model", "install", "--from", tmp_path)
    assert done.returncode == 2 and said in done.stderr
    assert "is installed" in cli("model").stdout


def test_from_goes_only_with_install(cli, tmp_path):
    assert cli("model", "remove", "--from", tmp_path).returncode == 2


def test_it_follows_a_redirect_through_the_proxy(cli, services, model, setenv):
    services.serve("files", hub())
    services.serve(
        "model",
        lambda seen: Reply(status=302, headers={"Location": f"http://cdn.test/files{seen.path}"}),
    )
    with Proxy(services.server_port) as proxy:
        setenv(SEEKPANE_ENDPOINT_MODEL="http://hub.test/model")
        cli("config", "set", "proxy", f"socks5://127.0.0.1:{proxy.port}")
        assert cli("model", "install").returncode == 0
    assert set(proxy.hosts) == {"hub.test", "cdn.test"}


def test_it_trusts_only_the_users_certificates(cli, model, certificate, setenv):
    with Services(certificate) as secure:
        secure.serve("model", hub())
        setenv(SEEKPANE_ENDPOINT_MODEL=f"{secure.url}/model")
        assert "TLS" in cli("model", "install").stderr
        setenv(SSL_CERT_FILE=str(certificate))
        assert cli("model", "install").returncode == 0


async def test_stopping_a_download_leaves_nothing(engine, services, model, home):
    services.serve("model", hub())
    heard = []

    def stop_half_way(done, total):
        heard.append(done)
        if done > total / 2:
            task.cancel()

    task = asyncio.create_task(engine.model_installer.download(stop_half_way))
    await asyncio.wait([task])
    assert task.cancelled() and heard == sorted(heard) and SIZE / 2 < heard[-1] < SIZE
    assert not left_in(home)


async def test_a_full_disk_leaves_no_half_of_it(engine, model, home, monkeypatch):
    def write(path, content):
        if len(content) > 10**6:
            raise OSError(errno.ENOSPC, "No space left on device")
        path.write_bytes(content)

    monkeypatch.setattr(installer, "replace_file", write)
    with pytest.raises(SeekpaneError, match="No space left"):
        await engine.model_installer.copy_from(model)
    assert not left_in(home)
