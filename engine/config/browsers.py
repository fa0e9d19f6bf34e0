"""The browsers that a phone is asked to use, in the order in which they are tried."""

import re

from engine.base.errors import UsageError

DEFAULT = "default"  # stands for the phone's own choice, in place of a package
BROWSERS = {
    "com.android.chrome": "Chrome",
    "org.mozilla.firefox": "Firefox",
    "com.sec.android.app.sbrowser": "Samsung Internet",
    "com.microsoft.emmx": "Edge",
    "com.brave.browser": "Brave",
    "com.opera.browser": "Opera",
    "com.opera.gx": "Opera GX",
    "com.vivaldi.browser": "Vivaldi",
    "com.duckduckgo.mobile.android": "DuckDuckGo Browser",
    DEFAULT: "default browser",
}


def parse_browser(text: str) -> str:
    """A browser's package, from its name or from the package itself."""
    named = {name.lower(): package for package, name in BROWSERS.items()}
    package = named.get(text.lower(), text)
    if package not in BROWSERS and not re.fullmatch(r"\w+(\.\w+)+", package):
        raise UsageError(
            f"“{text}” is not a browser. Write a package name, or one of: {', '.join(named)}."
        )
    return package


# These speak no Chrome DevTools, so they cannot be asked whether a page loaded.
WITHOUT_DEVTOOLS = ("org.mozilla.firefox", "com.duckduckgo.mobile.android")
