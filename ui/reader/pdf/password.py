"""Asks for a PDF's password."""

from collections.abc import Callable

from PySide6.QtWidgets import QLineEdit

from engine.base.messages import Message, in_window
from ui.kit.notice import Notice
from ui.kit.widgets import box, button, field, row


def ask_password(notice: Notice, why: str, given: Callable[[str], object]) -> None:
    """Fills the notice with the question."""
    typed = field("The PDF's password", "Password")
    typed.setEchoMode(QLineEdit.EchoMode.Password)

    def submit() -> None:
        if password := typed.text():
            typed.clear()
            given(password)

    typed.returnPressed.connect(submit)
    said = in_window(Message(why, "What you type is not stored."))
    notice.present("lock", "This PDF is locked", said, failed=True)
    question = box(row(typed, button("Open", submit, "primary"), stretch=[1]))
    notice.append(question)
    question.show()  # now, so that it can take the keyboard
