"""What has been deleted and can still be brought back, the latest first."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable

from ui.context import MOST_UNDONE, Context

Restore = Callable[[], Awaitable[None]]  # brings one thing back, and tells the user


class Undoing:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._restores: deque[Restore] = deque(maxlen=MOST_UNDONE)
        # Held while editing or deleting too, so that Undo brings back what was typed just now.
        self.writing = asyncio.Lock()

    @property
    def is_possible(self) -> bool:
        return bool(self._restores)

    def offer(self, restore: Restore, news: str, warning: str = "") -> None:
        """Tells of a deletion, with an Undo button. A warning takes the place of the news."""
        self._restores.append(restore)
        self._context.undos.append(self.undo)
        self._context.tell(warning or news, "warn" if warning else "text", ("Undo", self.undo))

    def undo(self) -> bool:
        """Brings back what was deleted last. Returns whether there is or may be anything."""

        async def restore() -> None:
            async with self.writing:
                if self._restores:
                    await self._restores[-1]()
                    self._restores.pop()  # only now, so that a failed write loses nothing

        self._context.run(restore())
        return self.is_possible or self.writing.locked()

    def clear(self) -> None:
        self._restores.clear()
