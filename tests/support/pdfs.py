"""Writes PDFs for the tests and the lab: a paper in two columns, a scan, and a locked file."""

import hashlib
import random
import textwrap
import zlib

import pypdfium2

TITLE = "Tides and the Wear of Granite Sea Walls"
HEAD = "Journal of Harbour Works 12"
PASSWORD = "sesame-4711"
CROSSING = "The longest crack ran from the lighthouse steps down to the lifeboat slipway."
PICTURE = "q 612 0 0 792 0 0 cm /Picture Do Q"
_PADDING = bytes.fromhex("28bf4e5e4e758a4164004e56fffa01082e2e00b6d0683e802f0ca9fe6453697a")
_FONTS = {"Plain": "Times-Roman", "Bold": "Times-Bold", "Code": "Courier", "Sans": "Helvetica"}
_PARTS = (
    ("Each winter storm", "The spring tide", "Salt in the joints", "A steady swell", "Frost"),
    ("loosens", "wears down", "slowly undermines", "shifts", "scours"),
    ("the lowest course of blocks", "the mortar of the old quay", "the seaward face of the wall"),
    ("by a small amount.", "within a few years.", "unless it is repaired.", "as we measured."),
)


def text(words, x=54, y=700, size=10, font="Plain"):
    escaped = words.replace("\\", "\\\\").replace("(", "\\(").replace(")", "\\)")
    return f"BT /{font} {size} Tf {x} {y} Td ({escaped}) Tj ET\n"


def unnamed(words, y=700, shift=-29):
    """Text in a font that names no letters. Each shape's number is `shift` from its ASCII code."""
    shapes = "".join(f"{ord(each) + shift:04x}" for each in words)
    return f"BT /Unnamed 10 Tf 54 {y} Td <{shapes}> Tj ET\n"


def lines(rows, x=54, y=700, **style):
    return "".join(text(row, x, y - 12 * n, **style) for n, row in enumerate(rows))


def pdf(pages, *, title="", outline=(), password="", picture=(1, 1, b"\x80"), on_page=""):
    """`pages` are content streams, and `outline` holds titles with their page numbers."""
    owner = _rc4(_md5(_padded(password))[:5], _padded(password))
    key = _md5(_padded(password) + owner + b"\xfc\xff\xff\xff" + b"id")[:5]
    objects = [b""] * 3

    def add(body):
        objects.append(body if isinstance(body, bytes) else body.encode("latin-1"))
        return len(objects)

    def stream(data, more=""):
        data = zlib.compress(data)
        if password:
            data = _rc4(_md5(key + (len(objects) + 1).to_bytes(5, "little"))[:10], data)
        head = f"<<{more}/Filter/FlateDecode/Length {len(data)}>>stream\n"
        return add(head.encode() + data + b"\nendstream")

    width, height, pixels = picture
    grey = f"/Subtype/Image/Width {width}/Height {height}/ColorSpace/DeviceGray/BitsPerComponent 8"
    fonts = "".join(
        f"/{name}<</Type/Font/Subtype/Type1/BaseFont/{font}/Encoding/WinAnsiEncoding>>"
        for name, font in _FONTS.items()
    )
    fonts += (
        "/Unnamed<</Type/Font/Subtype/Type0/BaseFont/Own/Encoding/Identity-H/DescendantFonts"
        "[<</Type/Font/Subtype/CIDFontType2/BaseFont/Own/DW 500>>]>>"
    )
    shared = add(f"<</Font<<{fonts}>>/XObject<</Picture {stream(pixels, grey)} 0 R>>>>")
    sheet = f"/Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources {shared} 0 R{on_page}"
    kids = [add(f"<<{sheet}/Contents {stream(each.encode('cp1252'))} 0 R>>") for each in pages]
    first = len(objects) + 1
    for n, (name, page) in enumerate(outline, 1):
        following = f"/Next {first + n} 0 R" if n < len(outline) else ""
        add(f"<</Title({name})/Parent 3 0 R/Dest[{kids[page - 1]} 0 R/Fit]{following}>>")
    objects[:3] = (
        b"<</Type/Catalog/Pages 2 0 R/Outlines 3 0 R>>",
        f"<</Type/Pages/Count {len(kids)}/Kids[{' '.join(f'{k} 0 R' for k in kids)}]>>".encode(),
        f"<</First {first} 0 R>>".encode() if outline else b"<<>>",
    )
    trailer = f"/Root 1 0 R/ID[(id)(id)]/Info {add(f'<</Title({title})>>')} 0 R"
    if password:
        user = _rc4(key, _PADDING)
        trailer += f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{owner.hex()}>/U<{user.hex()}>>>"
    data, places = bytearray(b"%PDF-1.4\n%\xe2\xe3\xcf\xd3\n"), []
    for number, body in enumerate(objects, 1):
        places.append(f"{len(data):010} 00000 n \n")
        data += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    size = len(objects) + 1
    table = f"xref\n0 {size}\n0000000000 65535 f \n{''.join(places)}"
    end = f"trailer\n<</Size {size}{trailer}>>\nstartxref\n{len(data)}\n%%EOF\n"
    return bytes(data + (table + end).encode())


def column(x, top, seed, first=(), last=()):
    """Paragraphs of made-up sentences, between the lines that are given."""
    choose, rows = random.Random(seed).choice, list(first)
    made, y = lines(rows, x, top), top - 12 * len(rows)
    while y > 210:
        sentences = (" ".join(map(choose, _PARTS)) for _ in range(3))
        rows = textwrap.wrap(" ".join(sentences), 54, initial_indent="   ")
        made += text(rows[0].strip(), x + 12, y) + lines(rows[1:], x, y - 12)
        y -= 12 * len(rows)
    return made + (text(last[0], x + 12, y) + lines(last[1:], x, y - 12) if last else "")


def paper(**options):
    """Four pages. CROSSING begins on page 1 and, after a footnote and a caption, ends on page 2."""
    opening = (
        "We walked the whole wall in May, and took a measure-",
        "ment at every joint that a well-known survey had marked.",
        "The longest crack ran from the lighthouse steps down to the",
    )
    ending = ("lifeboat slipway. It was mended in June by the same well-", "known firm of masons.")
    pages = [
        text(TITLE, 54, 715, 20, "Bold")
        + text("Introduction", 54, 670, 12, "Bold")
        + column(54, 652, 1)
        + column(318, 670, 2, last=opening)
        + text("Funded by the harbour board.", 54, 70, 8),
        text("Figure 1: The wall from the sea.", 54, 725, 8)
        + column(54, 700, 3, ending)
        + column(318, 700, 4),
        text("Results", 54, 718, 12, "Bold") + column(54, 700, 5) + column(318, 700, 6),
        column(54, 700, 7) + column(318, 700, 8, last=("A cormorant watched us finish.",)),
    ]
    pages = [
        text(HEAD, 54, 760, 8) + each + text(str(40 + n), 300, 40, 8)
        for n, each in enumerate(pages, 1)
    ]
    outline = () if options.get("password") else (("Introduction", 1), ("Results", 3))
    return pdf(pages, title="walls_v3.docx", outline=outline, **options)


def scan():
    """Two pages that are each a picture of the paper's first."""
    drawn = pypdfium2.PdfDocument(paper())[0].render(scale=2, grayscale=True)
    return pdf([PICTURE] * 2, picture=(drawn.stride, drawn.height, bytes(drawn.buffer)))


def _padded(password):
    return (password.encode() + _PADDING)[:32]


def _md5(data):
    return hashlib.md5(data, usedforsecurity=False).digest()


def _rc4(key, data):
    state, j = list(range(256)), 0
    for i in range(256):
        j = (j + state[i] + key[i % len(key)]) % 256
        state[i], state[j] = state[j], state[i]
    made, j = bytearray(), 0
    for n, byte in enumerate(data, 1):
        i = n % 256
        j = (j + state[i]) % 256
        state[i], state[j] = state[j], state[i]
        made.append(byte ^ state[(state[i] + state[j]) % 256])
    return bytes(made)


SAMPLES = {
    "paper": (TITLE, paper),
    "scan": ("The same paper, scanned", scan),
    "locked": (f"A locked PDF, which opens with {PASSWORD}", lambda: paper(password=PASSWORD)),
}


def book(pages):
    """Two columns of made-up sentences on each page."""
    columns = (column(54, 700, 2 * n) + column(318, 700, 2 * n + 1) for n in range(pages))
    return pdf([text(HEAD, 54, 760, 8) + each for each in columns], title=TITLE)
