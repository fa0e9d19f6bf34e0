"""Loads the pictures that are in view or near it, and makes room for them out of sight."""

import asyncio
from dataclasses import replace

from PySide6.QtCore import QBuffer, QSize, Qt
from PySide6.QtGui import QImage, QImageReader

from engine.base.threads import in_thread
from engine.model.page import Page, Picture
from engine.pictures.loader import Fetched
from ui.context import Context, Latest
from ui.kit.theme import px
from ui.reader import styles
from ui.reader.article import Article
from ui.reader.decorations import Shown
from ui.reader.enlarged import Enlarged
from ui.reader.text_map import PICTURE, Run

MOST_PIXELS = 25_000_000
MOST_BYTES_HELD = 60_000_000  # of one page's pictures; further ones are fetched when seen again
TOO_LARGE = f"The picture has over {MOST_PIXELS // 1_000_000} million pixels, which is the limit."
CLICK = "image-down"


class Figures:
    def __init__(self, context: Context, article: Article) -> None:
        self._context, self._article = context, article
        self._typed = False
        self._fetched: dict[str, Fetched] = {}  # all by URL
        self._sizes: dict[str, QSize] = {}
        self._asked: set[str] = set()
        self._loading: dict[str, asyncio.Task[object]] = {}
        self._enlarging = Latest(context)
        article.moved.connect(self._refresh)
        article.figure_pressed.connect(self._press)
        context.settings_changed.connect(self._review)

    @property
    def loaded(self) -> dict[str, bytes]:
        return {url: each.data for url, each in self._fetched.items() if url[:4] == "http"}

    def reset(self, *, typed: bool) -> None:
        """Forgets the last page's pictures. `typed` says that the user typed the new one's link."""
        self._typed = typed
        self._enlarging.cancel()
        for task in self._loading.values():
            task.cancel()
        for held in (self._fetched, self._sizes, self._asked, self._loading):
            held.clear()
        self._article.pictures.clear()

    def _review(self) -> None:
        shown = self._article.pictures
        for url in [url for url, each in shown.items() if each.icon == CLICK]:
            del shown[url]
        self._refresh()

    def _near(self, screens: float) -> list[tuple[Run, Picture]]:
        runs = (
            r for r in self._article.runs_in_view(screens) if r.is_image and r.offset == PICTURE
        )
        return [(run, p) for run in runs if (p := self._article.blocks[run.block].picture)]

    def _refresh(self) -> None:
        if not self._article.isVisible():
            return
        shown, kept = self._article.pictures, {picture.url for _, picture in self._near(3)}
        for url in set(self._loading) - kept:
            self._loading.pop(url).cancel()
        for url in [url for url, each in shown.items() if each.image and url not in kept]:
            del shown[url]  # its bytes stay
        for run, picture in self._near(1):
            if picture.url not in shown:
                self._start(picture)
            if not self._article.frame_of(run).intersects(self._article.viewport().rect()):
                self._fit(run, picture)

    def _start(self, picture: Picture) -> None:
        def failed(why: str) -> None:
            self._loading.pop(picture.url, None)
            self._show(picture, Shown(None, "image-off", why))

        if (page := self._article.page) and picture.url not in self._loading:
            self._loading[picture.url] = self._context.run(self._load(page, picture), failed)

    async def _fetch(self, page: Page, picture: Picture) -> Fetched:
        return self._fetched.get(picture.url) or await self._context.engine.pictures.fetch(
            page, picture, asked=picture.url in self._asked, typed=self._typed
        )

    async def _load(self, page: Page, picture: Picture) -> None:
        url, article = picture.url, self._article
        fetched = await self._fetch(page, picture)
        if fetched.data:
            room = QSize(article.viewport().width(), px(styles.TALLEST_PICTURE))
            shown, size = await in_thread(decoded, fetched, room * article.devicePixelRatioF())
            if shown.image:
                self._sizes[url] = size
                if sum(len(each.data) for each in self._fetched.values()) < MOST_BYTES_HELD:
                    self._fetched[url] = fetched
        elif fetched.needs_click:
            shown = Shown(None, CLICK, f"{fetched.reason} Click to load it.")
        else:
            shown = Shown(None, "image-off", fetched.reason if url else "Only a browser shows it.")
        self._loading.pop(url, None)
        self._show(picture, shown)
        for run, each in self._near(0) if url in self._asked else ():
            if each.url == url:  # the user is waiting for it, so the text may make way
                self._fit(run, each)
        self._refresh()

    def _show(self, picture: Picture, shown: Shown) -> None:
        self._article.pictures[picture.url] = shown
        self._article.viewport().update()

    def _fit(self, run: Run, picture: Picture) -> None:
        """Gives a frame the size that its picture has turned out to need."""
        shown = self._article.pictures.get(picture.url)
        if not (size := self._sizes.get(picture.url)):
            if not (shown and shown.note):
                return
            size = styles.EMPTY_FRAME
        elif picture.width and picture.height:
            stated = styles.stated_size(picture)
            size = size.scaled(stated, Qt.AspectRatioMode.KeepAspectRatio).expandedTo(QSize(1, 1))
        cursor, frame = (
            run.cursor(),
            styles.picture_frame(self._article.document(), run.block, size),
        )
        now = cursor.charFormat().toImageFormat()
        if (now.name(), now.width()) != (frame.name(), frame.width()):
            with self._article.steady():
                cursor.setCharFormat(frame)

    def _press(self, number: int) -> None:
        page, block = self._article.page, self._article.blocks[number]
        if not (page and (picture := block.picture)):
            return
        if self._article.pictures.get(picture.url, Shown()).image:
            self._enlarging.run(self._enlarge(page, picture, block.text))
        elif not picture.url:
            self._context.browse(page.url)
        elif picture.url not in self._loading:
            self._asked.add(picture.url)
            self._show(picture, Shown(None, "image", "Loading…"))
            self._start(picture)

    async def _enlarge(self, page: Page, picture: Picture, caption: str) -> None:
        screen = self._article.screen()
        room = screen.size() * screen.devicePixelRatio()
        shown, _ = await in_thread(decoded, await self._fetch(page, picture), room)
        if shown.image:
            Enlarged(self._article.window(), shown.image, caption or picture.alt).open()
        else:
            self._context.complain(shown.note)

    def added_to(self, page: Page) -> Page:
        """The page with the pictures that have been loaded, for saving."""
        loaded = self.loaded if page is self._article.page else {}
        return replace(page, pictures={**page.pictures, **loaded}) if loaded else page


def decoded(fetched: Fetched, room: QSize) -> tuple[Shown, QSize]:
    """Decodes a picture to fit the room, and gives its own size too."""
    source = QBuffer()
    source.setData(fetched.data)
    reader = QImageReader(source, fetched.format.encode())
    reader.setAutoDetectImageFormat(False)
    reader.setAutoTransform(True)  # a photo may be stored on its side
    size, is_drawing = reader.size(), fetched.format == "svg"
    if size.width() * size.height() > MOST_PIXELS and not is_drawing:
        return Shown(None, "image-off", TOO_LARGE), size
    fitted = size.scaled(room, Qt.AspectRatioMode.KeepAspectRatio).expandedTo(QSize(1, 1))
    if is_drawing or fitted.width() < size.width():
        reader.setScaledSize(fitted)
    image = QImage() if size.isEmpty() else reader.read()
    if image.isNull():
        return Shown(None, "image-off", fetched.reason or "The picture is damaged."), size
    is_turned = (image.width() > image.height()) != (size.width() > size.height())
    return Shown(image), size.transposed() if is_turned else size
