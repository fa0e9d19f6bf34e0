import shutil
import threading

from tests.support.model import damage, hub
from tests.support.services import Reply
from ui.settings.model import ModelBox


def open_box(user, words):
    user.space.open_settings("answers")
    dialog = user.dialog("Settings")
    box = dialog.findChild(ModelBox)
    user.wait(lambda: words in box.said.text())
    return dialog, box


def test_a_download_shows_progress_and_can_be_stopped(user, services, model, home):
    services.serve("model", hub(lambda reply: reply.but(breaks="drip")))
    _, box = open_box(user, "not installed")
    assert not services.seen
    user.click("Download the model", box)
    user.wait(lambda: box.bar.isVisible() and box.bar.value() == 1 and len(services.seen) == 2)
    user.click("Stop", box)
    user.wait(lambda: "not installed" in box.said.text() and not services.connections)
    assert not box.bar.isVisible() and not (home / "model").exists()


def test_a_download_outlasts_the_dialog_and_can_be_removed(user, services, model, home):
    gate = threading.Event()
    services.serve("model", hub(lambda reply: reply.but(gate=gate)))
    dialog, box = open_box(user, "not installed")
    user.click("Download the model", box)
    user.click("Cancel", dialog)
    gate.set()
    user.told("The model is installed")
    _, box = open_box(user, "is installed")
    user.click("Remove the model", box)
    user.wait(lambda: "not installed" in box.said.text())
    assert not (home / "model").exists()


def test_a_failed_download_is_explained_without_commands(user, services):
    services.serve("model", Reply(status=503))
    _, box = open_box(user, "not installed")
    user.click("Download the model", box)
    user.wait(lambda: "HTTP 503" in box.said.text())
    assert "`" not in box.said.text()


def test_a_damaged_model_can_be_replaced_from_a_folder(user, model, home):
    damage(shutil.copytree(model, home / "model") / "tokenizer.json")
    _, box = open_box(user, "damaged")
    box.work.copy_from(model)
    user.wait(lambda: box.said.text() == "The model is installed.")
