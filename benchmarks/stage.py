"""Starts the real program, and plays a scene in its window once that is ready."""

import sys

from app.desktop import start
from app.main import main


def _direct(scene):
    """After the imports that the program makes by itself, so that its start is not changed."""
    import asyncio
    import json
    import pkgutil
    import traceback

    from app.desktop import running

    build_workspace = running.build_workspace

    async def play(space):
        try:
            print(json.dumps(await pkgutil.resolve_name(scene)(space)))
        except Exception:
            traceback.print_exc()
        space.frame.close()

    def build_and_play(window, engine):
        space = build_workspace(window, engine)
        space.scene = asyncio.ensure_future(play(space))
        return space

    running.build_workspace = build_and_play


if __name__ == "__main__":
    scene, load = sys.argv.pop(), start._load_behind
    start._load_behind = lambda window: (load(window), _direct(scene))
    main()
