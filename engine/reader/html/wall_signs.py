"""The marks that walls leave in a page's elements and scripts. `walls` decides what they mean."""

import re
from itertools import islice
from typing import NamedTuple

from lxml.html import HtmlElement

from engine.reader.html.tree import first, opening_tag, text_of
from engine.reader.html.wall_words import AGREEMENT


class Sign(NamedTuple):
    rule: str
    element: str  # a pattern for an id or a class
    source: str = ""  # a pattern for a script's text, or the address of a script or a frame


# None of these has been seen on an ordinary page.
CHALLENGE_PAGES = (
    Sign("cloudflare-challenge", "cf-browser-verification|challenge-error-text", "_cf_chl_opt"),
    Sign("anubis", "anubis_challenge"),
    Sign("akamai-challenge", "sec-if-cpt-container", "/_sec/cp_challenge/"),
    Sign("sucuri", "", "sucuri_cloudproxy_js"),
)
BLOCK_PAGE = Sign("cloudflare-block", "cf-error-details")
# An ordinary page may carry these too, so they count only where it has no text of its own.
CHALLENGE_PARTS = (
    Sign("challenge-form", "challenge-form"),
    Sign("datadome", "", r"captcha-delivery\.com"),
    Sign("perimeterx", "px-captcha"),
    Sign("aws-waf", "", "gokuProps"),
    Sign("imperva", "", "/_Incapsula_Resource"),
)
CAPTCHA = Sign(
    "captcha",
    "g-recaptcha|h-captcha|cf-turnstile|frc-captcha|smart-captcha",
    "recaptcha/api2/anchor",
)
APP_ROOT = Sign("empty-shell", "root|app|__next|__nuxt|___gatsby|svelte|app-root|react-root")
PAYWALL = Sign("paywall-box", r"[\w-]*paywall[\w-]*")
PASSWORD, SCRIPT, NOSCRIPT, VIDEO = "password-field", "script", "noscript", "video"
ARTICLE = "article-element"
BUTTON_FORM = "button-form"  # it has nothing to write in, but for a captcha's answer
CHECK_FORM = "check-form"  # such a form, whose names speak of a check for robots
LONE_FORM = "lone-form"  # such a form, on a page that leads nowhere else
WRITING_FORM = "writing-form"  # a form of the page's own, which its captcha may guard
SIGN_IN_FORM = "sign-in-form"  # it has a password, and the page is named after its button
AGREE_BUTTON = "agree-button"
_MOST_WALL_LINKS, _LONGEST_LABEL, _MOST_LINK_WORDS = 3, 40, 3
_ASIDE = (
    "boolean(ancestor::*[self::aside or self::nav or self::header or self::footer"
    " or @id='sidebar' or @class='sidebar'])"
)
_CHECK = re.compile(r"(?i)captcha|challenge|turnstile|anomaly|human|\b(ro)?bot|verif")
_CONSENT = re.compile(r"(?i)consent|cookie|gdpr")

_SIGNS = (*CHALLENGE_PAGES, BLOCK_PAGE, *CHALLENGE_PARTS, CAPTCHA, APP_ROOT, PAYWALL)
_ANY_ELEMENT = re.compile("|".join(each.element for each in _SIGNS if each.element))
_SOURCES = [(each.rule, re.compile(each.source)) for each in _SIGNS if each.source]


def find_signs(root: HtmlElement) -> dict[str, str]:
    """The evidence for each sign that the page has, by the name of its rule."""
    found: dict[str, str] = {}
    for element in root.iter("div", "form", "script", "span", "section", "main", "app-root"):
        for name in (element.tag, element.get("id", ""), *element.get("class", "").split()):
            if name and len(name) < 100 and _ANY_ELEMENT.fullmatch(name):
                rule = next(each.rule for each in _SIGNS if re.fullmatch(each.element, name))
                found.setdefault(rule, opening_tag(element))
    for element in root.iter("script", "iframe"):
        source = f"{element.get('src', '')} {(element.text or '')[:20_000]}"
        for rule, pattern in _SOURCES:
            if match := pattern.search(source):
                found.setdefault(rule, source[max(match.start() - 40, 0) : match.end() + 80])
        if element.tag == "script" and "json" not in element.get("type", ""):
            found.setdefault(SCRIPT, opening_tag(element))
    for element in root.iter("input", "noscript", "video"):
        if element.tag == "video":
            found.setdefault(VIDEO, opening_tag(element))
        elif element.get("type", "").lower() == "password" and not element.xpath(_ASIDE):
            found.setdefault(PASSWORD, '<input type="password">')
        elif "javascript" in (text := element.text_content()).lower():
            found.setdefault(NOSCRIPT, str(text))
    if (article := first(root, "(//article[.//p])[1]")) is not None:
        found[ARTICLE] = opening_tag(article)
    return found | _controls(root)


def _controls(root: HtmlElement) -> dict[str, str]:
    """The signs in forms and buttons, which mean the same in every language."""
    found: dict[str, str] = {}
    for form in root.xpath("(//form)[position() < 6]"):
        found |= dict.fromkeys(_kinds_of(form, root), opening_tag(form))
    for button in root.xpath("(//button | //input[@type='submit'] | //a)[position() < 40]"):
        label = _label(button)
        is_sentence = button.tag == "a" and len(label.split()) > _MOST_LINK_WORDS
        if len(label) < _LONGEST_LABEL and not is_sentence and re.search(AGREEMENT, label):
            found.setdefault(AGREE_BUTTON, label)
    return found


def _kinds_of(form: HtmlElement, root: HtmlElement) -> list[str]:
    fields = form.xpath(".//textarea | .//select | .//input[not(@type='hidden')]")
    writable = [
        each
        for each in fields
        if each.get("type") not in ("checkbox", "submit", "button", "image")
        and not _CHECK.search(opening_tag(each))
    ]
    buttons = form.xpath(".//button | .//input[@type='submit' or @type='image']")
    if any(each.get("type") == "password" for each in writable):
        heading = text_of(first(root, "(//h1)[1]")).lower()
        labels = filter(None, map(_label, buttons))
        return [SIGN_IN_FORM] if any(heading.startswith(each) for each in labels) else []
    if len(writable) > 1 or any(each.tag == "textarea" for each in writable):
        return [WRITING_FORM]
    if writable and not any("captcha" in opening_tag(each).lower() for each in form.iter("img")):
        return []
    names = " ".join(map(opening_tag, islice(form.iter("form", "div", "img", "input"), 40)))
    if _CONSENT.search(names):
        return [BUTTON_FORM, AGREE_BUTTON]
    if _CHECK.search(names):
        return [BUTTON_FORM, CHECK_FORM]
    has_box = any(each.get("type") == "checkbox" for each in fields)
    is_lone = has_box and buttons and root.xpath("count(//a[@href])") <= _MOST_WALL_LINKS
    return [BUTTON_FORM, LONE_FORM] if is_lone else [BUTTON_FORM]


def _label(button: HtmlElement) -> str:
    return (text_of(button) or str(button.get("value", ""))).lower()
