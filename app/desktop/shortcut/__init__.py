"""The optional global shortcut. Qt has none, so each kind of desktop has a module of its own.

`x11`, `windows` and `portal` (for Wayland) each offer one coroutine, `hold(key, pressed, bound)`.
It takes the key, calls `bound` with the key's name once that has worked, and then calls `pressed`
at each press. It raises `NoShortcut` if it cannot take the key or loses it, and gives the key back
when it is cancelled. `holder` picks the module and tells the user how it went.
"""
