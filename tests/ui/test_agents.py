import json
import subprocess
from pathlib import Path

from ui.settings.agents import AgentsBox


def test_the_copied_configuration_starts_this_copy_on_the_same_settings(user, home):
    user.space.open_settings("agents")
    dialog = user.dialog("Settings")
    box = dialog.findChild(AgentsBox)
    user.wait(box.text.toPlainText)
    user.click("&Copy", dialog)
    server = json.loads(user.clipboard)["mcpServers"]["seekpane"]
    assert Path(server["command"]).is_absolute() and server["env"]["SEEKPANE_HOME"] == str(home)
    said = subprocess.check_output([server["command"], *server["args"], "--help"], text=True)
    assert said.startswith("usage: seekpane mcp")
    assert "Copied." in user.reads(dialog) and "lacks" not in user.reads(dialog)
    box.client.choose("Claude Code")
    assert box.text.toPlainText().startswith("claude mcp add seekpane")
    assert "Run this in a terminal." in user.reads(dialog) and "Copied." not in user.reads(dialog)
