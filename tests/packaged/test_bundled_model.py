"""The built package ranks quotes by words and with the model."""

import json
import subprocess

import pytest

from tests.support.model import BERLIN, POPULATION, hub
from tests.support.pages import PROSE, html

pytestmark = pytest.mark.packaged


def test_it_answers_by_words_and_then_with_the_model_that_it_downloads(
    usr, services, model, tmp_path
):
    services.serve("model", hub())
    (tmp_path / "a.html").write_text(html(f"<p>{POPULATION}</p>{PROSE}"))

    def run(*arguments):
        return subprocess.check_output([usr / "bin/seekpane", *arguments], cwd=tmp_path, timeout=60)

    def ask(question):
        answer = json.loads(run("ask", question, "--from", "a.html", "--format", "json"))
        return answer["method"], answer["quotes"][0]["text"]

    assert ask("Which areas register an inhabitant?") == ("words", POPULATION)  # only stems match
    run("model", "install")
    assert ask(BERLIN) == ("model", POPULATION)


def test_numpy_and_the_stemmer_have_their_notices(usr):
    licences = usr / "share/doc/seekpane/licences"
    notices = {each.stem.lower(): each.read_text() for each in licences.iterdir()}
    assert all(each in notices["numpy"] for each in ("NumPy Developers", "OpenBLAS", "libquadmath"))
    assert "Martin Porter" in notices["pystemmer"]
