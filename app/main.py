"""`seekpane`: the window without a command or with one of its own, else the command line."""

import gc
import os
import sys


def main() -> int:
    _forget_bundle_paths()
    arguments = sys.argv[1:]
    if arguments in ([], ["--private"]) or arguments[0] in ("window", "toggle"):
        from app.desktop import launch

        return launch.main(arguments)
    if sys.stdout is None:  # Windows' windowed program, which has nowhere to print
        from app.desktop import start

        typed = " ".join(arguments)
        return start.refuse(f"“{typed}” is not understood. Run commands with seekpane-cli.", 2)
    from app import cli

    code = cli.run(arguments)
    gc.freeze()  # the process ends now, so Python's last collection would be wasted time
    return code


def _forget_bundle_paths() -> None:
    """Undoes PyInstaller's library paths, which adb or a browser must not inherit."""
    if sys.platform == "win32" and (bundle := getattr(sys, "_MEIPASS", "")):
        import ctypes

        os.add_dll_directory(bundle)  # for this process alone
        ctypes.windll.kernel32.SetDllDirectoryW("")  # None would bring in the current folder
    if getattr(sys, "frozen", False) and sys.platform == "linux":
        os.environ.pop("LD_LIBRARY_PATH", None)
        if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
            os.environ["LD_LIBRARY_PATH"] = original


if __name__ == "__main__":
    sys.exit(main())
