"""Starts the real program, and plays a scene in its window once that is ready."""

import sys

from app import desktop
from app.main import main


def _direct(scene):
    """After the imports that the program makes by itself, so that its start is not changed."""
    import asyncio
    import json
    import pkgutil
    import traceback

    from app import running

    furnish = running.furnish

    async def play(space):
        try:
            print(json.dumps(await pkgutil.resolve_name(scene)(space)))
        except Exception:
            traceback.print_exc()
        space.context.window.close()

    def furnish_and_play(window, engine):
        space = furnish(window, engine)
        space.scene = asyncio.ensure_future(play(space))

    running.furnish = furnish_and_play


if __name__ == "__main__":
    scene, load = sys.argv.pop(), desktop._load_behind
    desktop._load_behind = lambda window: (load(window), _direct(scene))
    main()
