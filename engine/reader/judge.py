"""From the last reply of a read to a Page. It does no I/O, and runs in the worker."""

from dataclasses import replace
from importlib import import_module

from engine.base.messages import Message
from engine.model.page import USUAL, BlockKind, Page, PageVerdict, ReadOptions
from engine.net.exchange import Exchange
from engine.reader import replies
from engine.reader.endings import cut_short
from engine.reader.limits import OverLimit
from engine.reader.media_types import format_of
from engine.reader.ruling import Ruling


def judge(url: str, reply: Exchange, options: ReadOptions = USUAL) -> Page:
    """Raises nothing: a page that breaks its reader gets a verdict too."""
    try:
        page = _judge(url, reply, options)
    except OverLimit as limit:
        ruling = Ruling(PageVerdict.UNREADABLE, limit.rule, str(limit))
        page = (replies.by_status(reply) or ruling).page(url)
    except Exception as error:
        cause = f"Seekpane's reader failed on this page ({type(error).__name__})."
        page = Ruling(PageVerdict.UNREADABLE, "reader-failed", cause).page(url)
    return replace(page, final_url=reply.request.url or url, everything=options.everything)


def _judge(url: str, reply: Exchange, options: ReadOptions) -> Page:
    if reply.request.url and reply.status and not replies.allowance_for(reply):
        reply = replace(reply, body=b"", fault=None)  # only its first bytes were wanted
    broken = replies.by_fault(reply, reply.fault) if reply.fault else None
    if broken and not (broken.rule == "cut-off" and reply.body):
        return broken.page(url)
    if ruling := replies.by_headers(reply):
        return ruling.page(url)
    if ruling := replies.by_content(reply):
        return (replies.by_status(reply) or ruling).page(url)
    page: Page = import_module(format_of(url, reply).module).read(url, reply, options)
    if broken and not page.is_article and not (page.is_readable and page.partial):
        return (replies.by_status(reply) or broken).page(url)
    return _with_notes_told(cut_short(page) if broken else page)


def _with_notes_told(page: Page) -> Page:
    """A note marks a place where something is missing, so it makes the page partial."""
    notes = [each.text for each in page.blocks if each.kind is BlockKind.NOTE]
    if not (notes and page.is_article):
        return page
    said = [page.message if page.partial else "", *list(dict.fromkeys(notes))[:3]]
    return replace(page, partial=True, message=Message(*said))
