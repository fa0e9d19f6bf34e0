"""What is asked before a push."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QCheckBox, QWidget

from engine.base.text import dotted
from engine.phone.phones import Phone
from ui.kit.dialogs import Question


def ask_which(
    window: QWidget, phones: Sequence[Phone], send: Callable[[list[Phone], bool], object]
) -> None:
    """Asks which phones to send to. `send` is also told whether to keep the choice."""
    ready_first = sorted(phones, key=lambda each: not each.ready)
    boxes = {
        each: QCheckBox(dotted(each.name, each.facts, each.trouble).replace("&", "&&"))
        for each in ready_first
    }
    keep = QCheckBox("Keep them ticked, and do not ask again")

    def chosen() -> list[Phone]:
        return [phone for phone, each in boxes.items() if each.isChecked()]

    question = Question(
        window,
        "Which phones?",
        "Send",
        lambda: send(chosen(), keep.isChecked()),
        *boxes.values(),
        keep,
    )
    question.agree.setEnabled(False)
    for each in boxes.values():
        each.toggled.connect(lambda: question.agree.setEnabled(bool(chosen())))


def ask_to_forward(window: QWidget, port: int, send: Callable[[bool], object]) -> None:
    forward = QCheckBox(f"Forward port {port} to this computer (adb reverse)")
    forward.setChecked(True)
    text = (
        "To a phone, localhost is the phone itself. With the port forwarded, every app "
        "on the phone "
        "can reach it, until you unplug the phone or stop it on the Phones page."
    )
    Question(window, text, "Send", lambda: send(forward.isChecked()), forward)
