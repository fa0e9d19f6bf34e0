"""Joins a reader to the bar that asks its page."""

from ui.answers.page_question import PageQuestion
from ui.context import Context
from ui.reader.pane import ReaderPane


def add_question_bar(context: Context, reader: ReaderPane) -> PageQuestion:
    bar = PageQuestion(context)
    reader.views.add_bar(bar)
    reader.ask_wanted.connect(bar.open)
    reader.turned.connect(lambda: bar.follow(reader.page))
    bar.closed.connect(reader.take_keyboard)
    bar.quotes.left.connect(reader.take_keyboard)
    bar.quotes.read_wanted.connect(lambda source: reader.show_quote(source.quote))
    bar.quotes.sent.connect(reader.sharing.sent)
    return bar
