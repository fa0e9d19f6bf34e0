"""What the frozen program runs."""

import sys

from app.main import main

if sys.argv[1:] == ["--worker"]:
    from engine.worker.child import serve

    serve()
elif sys.platform == "win32" and sys.argv[1:] in (
    ["--user-path", "add"],
    ["--user-path", "remove"],
):
    import user_path

    user_path.change(add=sys.argv[2] == "add")
else:
    sys.exit(main())
