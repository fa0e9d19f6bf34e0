"""Tells a wall from a page that has its text.

Ordinary pages carry captcha scripts, login forms and banners too, and an article may be about bot
checks. So each rule needs a sign and also little text. The weaker the sign, the less text.
"""

import re
from collections.abc import Mapping, Sequence
from urllib.parse import urlsplit

from engine.base.links import host_of
from engine.base.scripts import WITHOUT_SPACES
from engine.model.page import Block, BlockKind, PageVerdict
from engine.reader.html import wall_signs as signs
from engine.reader.html.metadata import Metadata
from engine.reader.html.titles import TITLE_SEPARATOR
from engine.reader.html.wall_words import PHRASES, TITLES
from engine.reader.ruling import BROWSER, Ruling

CONSENT_BANNER = "consent-banner"
_WORDIEST_WALL = 300  # words in all
_THIN, _BARE = 35, 12  # words of the page's own: not a wall's phrases, headings or links
_DESCRIPTION, _LONGEST_NOTICE, _MOST_IN_SHELL = 5, 60, 6  # words

_CAUSES = {
    PageVerdict.CHALLENGE: "A bot check stands in front of this page.",
    PageVerdict.BLOCKED: "The site refused Seekpane.",
    PageVerdict.PAYWALL: "This page is for subscribers.",
    PageVerdict.LOGIN: "The site wants you to sign in.",
    PageVerdict.CONSENT: "The site asks for consent to cookies before it shows this page.",
    PageVerdict.NEEDS_JAVASCRIPT: "This page has no text until its scripts run.",
    PageVerdict.NOT_FOUND: "The site has no such page.",
    PageVerdict.RATE_LIMITED: "The site has had too many requests.",
    PageVerdict.HTTP_ERROR: "The site sent an error page.",
    PageVerdict.UNSUPPORTED: "This is a video, not an article.",
    PageVerdict.EMPTY: "The page has no text to read.",
}
_ANY_PHRASE = re.compile("|".join(PHRASES.values()))
_COOKIES = re.compile(
    "cookie|куки|çerez|쿠키|クッキー|ciasteczk|ملفات تعريف الارتباط|personal data|personenbezogen"
    "|persoonsgegevens|personuppgifter|données personnelles|datos personales|dados pessoais"
    "|dati personali|dane osobowe|персональны[ех] данны"
)
_CONSENT_HOST = re.compile(r"(consent|guce)\.(google|youtube|yahoo|aol)\.[a-z.]+")
_SIGN_IN_PATH = re.compile(r"(?i)/(log-?in|sign[-_]?in|authwall|sso|sessions?/new)(\.\w+)?(/|$)")
_WORD = re.compile(rf"{WITHOUT_SPACES}{{1,2}}|\w+")


class Walls:
    """The rules, applied to one page. `found` is from `wall_signs.find_signs`."""

    def __init__(
        self, blocks: Sequence[Block], found: Mapping[str, str], about: Metadata, all_text: str = ""
    ) -> None:
        """`all_text` has what `blocks` leave out too, such as the words in a form."""
        self._blocks, self._found, self._about = blocks, found, about
        self._all_text = all_text.lower()
        self._words = self._own_words = 0
        self._short_texts: list[str] = []
        for block in blocks:
            if self._words > _WORDIEST_WALL:
                break
            self._count(block)
        self._is_short = self._words <= _WORDIEST_WALL
        self._is_thin = self._is_short and self._own_words < _THIN
        self._is_gate = self._is_short and not (about.is_article or signs.ARTICLE in found)
        self._is_bare = self._is_short and self._own_words < _BARE

    def bot_wall(self, status: int) -> Ruling | None:
        """A bot check or a block. These say more than the status that they come with."""
        failed = status >= 400
        if self._is_short or failed:
            if ruling := self._by_sign(
                PageVerdict.CHALLENGE, *(s.rule for s in signs.CHALLENGE_PAGES)
            ):
                return ruling
            if status in (200, 403) and signs.BLOCK_PAGE.rule in self._found:  # outages have it too
                checked = self._by_sign(PageVerdict.CHALLENGE, "challenge-form")
                return checked or self._by_sign(PageVerdict.BLOCKED, signs.BLOCK_PAGE.rule)
        if status in (404, 410):
            return None
        if ruling := self._by_wording(PageVerdict.CHALLENGE):
            return ruling
        rules = [each.rule for each in signs.CHALLENGE_PARTS]
        guarded = (signs.PASSWORD, signs.APP_ROOT.rule, signs.WRITING_FORM)
        if not any(each in self._found for each in guarded):
            if self._is_thin and self._is_gate and signs.CAPTCHA.rule in self._found:
                return self._by_sign(PageVerdict.CHALLENGE, *rules, signs.CAPTCHA.rule)
            rules.append(signs.CAPTCHA.rule)
        refused = status in (403, 405, 429)
        is_suspect = self._is_bare or (refused and self._is_short)
        if is_suspect and (ruling := self._by_sign(PageVerdict.CHALLENGE, *rules)):
            return ruling
        if not self._is_gate:
            return None
        # A form that takes no writing is not the page's own, so its page may have more words.
        has_check = signs.CHECK_FORM in self._found and signs.PASSWORD not in self._found
        is_said = re.search(PHRASES[PageVerdict.CHALLENGE], self._all_text)
        if has_check and (is_said or self._own_words < 2 * _THIN):
            return self._by_sign(PageVerdict.CHALLENGE, signs.CHECK_FORM)
        if is_said and signs.BUTTON_FORM in self._found:
            return _ruling(PageVerdict.CHALLENGE, "challenge-wording", is_said[0])
        return None

    def by_address(self, asked: str, final: str) -> Ruling | None:
        """Where the redirects ended."""
        if _CONSENT_HOST.fullmatch(host_of(final)):
            return _ruling(PageVerdict.CONSENT, "consent-host", final)
        before, after = urlsplit(asked), urlsplit(final)
        if before.path.rstrip("/") == after.path.rstrip("/"):
            return None
        if _SIGN_IN_PATH.search(after.path) and (signs.PASSWORD in self._found or self._is_thin):
            return _ruling(PageVerdict.LOGIN, "redirect-to-login", final)
        if self._is_short and re.search(r"(?i)/[\w-]*consent(/|$)", after.path):
            return _ruling(PageVerdict.CONSENT, "redirect-to-consent", final)
        is_deep = "/" in before.path.strip("/") and not re.search(r"/index\.\w+$", before.path)
        is_same_site = host_of(asked).removeprefix("www.") == host_of(final).removeprefix("www.")
        if is_deep and is_same_site and after.path in ("", "/") and not after.query:
            ruling = _ruling(PageVerdict.NOT_FOUND, "redirect-to-home", final)
            return ruling._replace(cause="The site sent its front page in place of this one.")
        return None

    def soft_wall(self) -> Ruling | None:
        """A page that came with a status of success, and is not the page that was asked for."""
        about = self._about
        if ruling := next(filter(None, map(self._by_wording, _CAUSES)), None):
            is_shell = ruling.rule == "consent-wording" and signs.APP_ROOT.rule in self._found
            return (is_shell and self._shell()) or ruling
        if self._is_gate and signs.AGREE_BUTTON in self._found and self._is_about_cookies():
            return self._by_sign(PageVerdict.CONSENT, signs.AGREE_BUTTON)
        if self._is_thin and self._is_gate and signs.LONE_FORM in self._found:
            return self._by_sign(PageVerdict.CHALLENGE, signs.LONE_FORM)
        if self._is_gate and self._own_words < 2 * _THIN and signs.SIGN_IN_FORM in self._found:
            return self._by_sign(PageVerdict.LOGIN, signs.PASSWORD)
        if self._is_thin and about.is_paid:
            return _ruling(PageVerdict.PAYWALL, "not-free", "isAccessibleForFree: false")
        if self._is_thin and about.is_video:
            return _ruling(PageVerdict.UNSUPPORTED, "video-page", "og:type: video")
        if not self._is_bare:
            return None
        if about.refresh:
            cause = f"The page only forwards to {about.refresh[:200]}."
            return Ruling(PageVerdict.EMPTY, "meta-refresh", cause, about.refresh)
        ruling = (
            self._by_sign(PageVerdict.LOGIN, signs.PASSWORD)
            or self._by_sign(PageVerdict.PAYWALL, signs.PAYWALL.rule)
            or self._shell()
        )
        if ruling or any(map(_is_content, self._blocks)):
            return ruling
        return (
            self._by_sign(PageVerdict.CONSENT, CONSENT_BANNER)
            or self._by_sign(PageVerdict.UNSUPPORTED, signs.VIDEO)
            or self._by_sign(PageVerdict.NEEDS_JAVASCRIPT, signs.SCRIPT)
            or _ruling(PageVerdict.EMPTY, "no-text", about.window_title)
        )

    def why_partial(self) -> tuple[str, str] | None:
        """The sentence and the evidence, if the site may have held back some of an article."""
        if self._about.is_paid:
            cause = "The site marks this page as for subscribers, so this may be only its start."
            return cause, "isAccessibleForFree: false"
        # Sites put the offer after the teaser, inside the text or outside it.
        ending = " ".join(each.text[-400:] for each in self._blocks[-3:]).lower()
        offer = re.search(PHRASES[PageVerdict.PAYWALL], ending)
        offer = offer or re.search(r"(sign|log) ?in to (continue reading|read the)", ending)
        if not offer and (self._is_short or signs.PAYWALL.rule in self._found):
            offer = re.search(PHRASES[PageVerdict.PAYWALL], self._all_text)
        cause = "The site asks you to subscribe or sign in, so this may be only the start."
        return (cause, offer[0]) if offer else None

    def _count(self, block: Block) -> None:
        text = block.text[:5000]
        words = len(_WORD.findall(text))
        linked = sum(len(_WORD.findall(each.text)) for each in block.spans if each.link)
        self._words += max(words - linked, 0) + linked // 5  # a wall may have the site's menus
        if block.kind in (BlockKind.CODE, BlockKind.TABLE):  # they may quote any error message
            self._own_words += words
            return
        self._short_texts.append(text)
        if block.kind is not BlockKind.HEADING:
            is_walls = words < _LONGEST_NOTICE and _ANY_PHRASE.search(text.lower())
            self._own_words += 0 if is_walls else max(words - linked, 0)

    def _is_about_cookies(self) -> bool:
        """Whether the page's own text is the notice, which is not so where that is a banner."""
        texts = [each.text.lower() for each in self._blocks if each.kind is not BlockKind.HEADING]
        notices = sum(len(each) for each in texts if _COOKIES.search(each))
        return 2 * notices > sum(map(len, texts))

    def _shell(self) -> Ruling | None:
        # A server may have filled the root with a short page, which is then an article.
        if signs.SCRIPT not in self._found or self._own_words > _MOST_IN_SHELL:
            return None
        return self._by_sign(PageVerdict.NEEDS_JAVASCRIPT, signs.APP_ROOT.rule, signs.NOSCRIPT)

    def _by_sign(self, verdict: PageVerdict, *rules: str) -> Ruling | None:
        rule = next((each for each in rules if each in self._found), "")
        return _ruling(verdict, rule, self._found[rule]) if rule else None

    def _by_wording(self, verdict: PageVerdict) -> Ruling | None:
        if not self._is_short:
            return None
        texts = self._short_texts if verdict in PHRASES else []
        said = next((each for each in texts if re.search(PHRASES[verdict], each.lower())), "")
        if self._is_bare and verdict is PageVerdict.CHALLENGE:
            in_form = re.search(PHRASES[verdict], self._all_text[:3000])
            said = said or (in_form[0] if in_form else "")
        # A help page may be called "Sign in", so that title needs its form.
        has_form = verdict is PageVerdict.LOGIN and signs.PASSWORD in self._found
        most = _THIN if verdict is PageVerdict.LOGIN and not has_form else 2 * _THIN
        has_code = any(each.kind is BlockKind.CODE for each in self._blocks)
        is_work = not (self._is_gate or self._is_bare or has_form)  # a poem called "Forbidden"
        is_suspect = said or (self._own_words < most and not is_work)
        if verdict in TITLES and is_suspect and not has_code:
            headings = [each.text for each in self._blocks if each.kind is BlockKind.HEADING]
            for title in (self._about.window_title[:300], self._about.title, *headings[:1]):
                parts = (each.strip(" .…!?") for each in TITLE_SEPARATOR.split(title.lower()))
                if any(re.fullmatch(TITLES[verdict], each[:200]) for each in parts):
                    return _ruling(verdict, f"{verdict}-title".replace("_", "-"), title)
        # A notice about cookies or scripts stands on many ordinary pages.
        is_common = verdict in (PageVerdict.CONSENT, PageVerdict.NEEDS_JAVASCRIPT)
        if said and (self._is_bare if is_common else self._is_thin):
            return _ruling(verdict, f"{verdict}-wording".replace("_", "-"), said)
        return None


def _is_content(block: Block) -> bool:
    """A described picture is what a page such as a comic is for."""
    if block.picture:
        return len(f"{block.picture.alt} {block.text}".split()) >= _DESCRIPTION
    return bool(block.text) and block.kind is not BlockKind.HEADING and not block.is_aside


def _ruling(verdict: PageVerdict, rule: str, evidence: str) -> Ruling:
    remedy = "Try another result." if verdict is PageVerdict.NOT_FOUND else BROWSER
    return Ruling(verdict, rule, _CAUSES[verdict], evidence, remedy)
