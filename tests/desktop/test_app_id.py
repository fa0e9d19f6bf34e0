import re
from xml.etree import ElementTree

from app.desktop import APP_ID
from tests.support.services import ROOT


def test_the_desktop_file_and_the_metainfo_share_one_id_that_gnome_accepts():
    assert re.fullmatch(r"[A-Za-z_][\w-]*(\.[A-Za-z_][\w-]*){2,}", APP_ID)
    linux = ROOT / "packaging/linux"
    [entry] = linux.glob("*.desktop")
    metainfo = ElementTree.parse(linux / f"{APP_ID}.metainfo.xml")
    assert metainfo.findtext("id") == APP_ID
    assert metainfo.findtext("launchable") == entry.name == f"{APP_ID}.desktop"
