"""A run as JUnit XML: a suite for each phone, and a case for each link. Only a load passes."""

from collections import Counter
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from engine.phone.link_run import Cell, LinkRun, Standing
from engine.phone.report.facts import facts_of, shown

SUITES = "Seekpane: links on phones"
_TAGS = {
    Standing.LOADED: "",
    Standing.FAILED: "failure",
    Standing.SLOW: "failure",
    Standing.NOT_SENT: "error",
}


def as_junit(run: LinkRun) -> bytes:
    root = Element("testsuites", {"name": SUITES, **_counts(list(run.cells))})
    for at, phone in enumerate(run.phones):
        cells = [row[at] for row in run.rows]
        about = {"name": shown(phone.name), "timestamp": f"{run.began:%Y-%m-%dT%H:%M:%S}"}
        suite = SubElement(root, "testsuite", about | _counts(cells))
        properties = SubElement(suite, "properties")
        for name, value in (("id", phone.id), ("model", phone.model), ("android", phone.android)):
            SubElement(properties, "property", name=name, value=shown(value))
        for number, cell in enumerate(cells, 1):
            case = SubElement(suite, "testcase", classname=shown(phone.name))
            case.set("name", f"{number}. {shown(cell.target.url)}")
            case.set("time", f"{cell.seconds:.3f}")
            if tag := _tag(cell):
                said = SubElement(case, tag, message=shown(cell.words))
                said.text = shown(cell.delivery.full_message) if cell.delivery else ""
            lines = [f"{name}: {value}" for name, value in facts_of(cell).items()]
            lines += [f"[[ATTACHMENT|{cell.picture}]]"] if cell.picture else []
            lines += [f"No screenshot: {shown(cell.no_picture)}"] if cell.no_picture else []
            SubElement(case, "system-out").text = "\n".join(lines)
    indent(root)
    return bytes(tostring(root, encoding="utf-8", xml_declaration=True))


def _tag(cell: Cell) -> str:
    """A link that was delivered, and of whose page nothing is known, is skipped."""
    return _TAGS.get(
        cell.standing, "skipped" if cell.delivery and cell.delivery.succeeded else "error"
    )


def _counts(cells: list[Cell]) -> dict[str, str]:
    tags = Counter(map(_tag, cells))
    return {
        "tests": str(len(cells)),
        "failures": str(tags["failure"]),
        "errors": str(tags["error"]),
        "skipped": str(tags["skipped"]),
        "time": f"{sum(each.seconds for each in cells):.3f}",
    }
