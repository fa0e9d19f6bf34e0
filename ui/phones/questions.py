"""What is asked before a push."""

from collections.abc import Callable, Mapping, Sequence

from PySide6.QtWidgets import QCheckBox, QWidget

from engine.base.text import dotted
from engine.phone.phones import Phone, Way
from engine.phone.targets import Target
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


def settle_forwarding(
    window: QWidget,
    forwarded: Mapping[str, Sequence[int]],
    phones: Sequence[Phone],
    targets: Sequence[Target],
    send: Callable[[bool], object],
) -> None:
    """Asks before any port is newly forwarded. `send` is told whether to forward."""
    able = [each.id for each in phones if each.ready and each.way is Way.ADB]
    ports = sorted({port for each in targets if (port := each.local_port)})
    lacking = [str(p) for p in ports if any(p not in forwarded.get(each, ()) for each in able)]
    if not lacking:
        send(bool(ports))
        return
    named = f"port{'s' * (len(lacking) > 1)} {', '.join(lacking)}"
    forward = QCheckBox(f"Forward {named} to this computer (adb reverse)")
    forward.setChecked(True)
    text = (
        "To a phone, localhost is the phone itself. With the port forwarded, every app "
        "on the phone can reach it, until you unplug the phone or stop it on the Phones page."
    )
    Question(window, text, "Send", lambda: send(forward.isChecked()), forward)
