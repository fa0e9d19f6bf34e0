import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.base.errors import UsageError
from engine.phone.courier import PushOptions
from engine.phone.link_list import read_links
from engine.phone.link_run import LinkRun
from tests.support import samples

A, B = "https://a.example/x?a=1,2#top", "https://b.example/"


def links(text, name=""):
    return [each.url for each in read_links(text, name)]


@pytest.mark.parametrize("name", ["", "links.csv"])
@pytest.mark.parametrize(
    "text",
    [
        f"{A}\n{B}",
        f"\ufeff# mine, all\r\n\r\n  {A}  # the first\r\n{B}\r\n",
        f"{A}\r{B}\r",
        f'URL\n"{A}"\n{B}',
        f'name,url,note\nA,"{A}","two\nlines"\n,,\nB,{B},',
        f"sep=;\nSeite;Adresse\nA, eins;{A}\nB;{B}",
        f"A\t{A}\nB\t{B}",
        f"name\turl\n\t{A}\nB\t{B}",
        f'#,Link,Image link\n1,"{A}",{B}i.png\n2,{B},{B}j.png',
        f'ticket,url\n#12,"{A}"\n# 13,{B}old\n#14 cart,{B}',
        f'ticket,url\n#QA-1,"{A}"\n#{B}old,x\n# later,\n#QA-2,{B}',
        f"id\turl\n#1\t{A}\n# later\t\n#TODO\tmore\n#2\t{B}",
        f'steps,url\n"Open\n{B}login\nthen go","{A}"\nB,{B}',
        f'url\tnote\n{A}\t\n{B}\t"Buy now',
        f'name,url,note\nA,"{A}","two\nlines, {B}"\nB,{B},',
        f'Release 4\n\nname,url\nA,"{A}"\nB,{B}',
        f'Page,,Checks\nname,url,result\nA,"{A}",\nB,{B},',
        f"```text\n{A}\n{B}\n```",
        f'"{A}",first page\n{B},second page',
    ],
)
def test_a_list_as_people_save_it(text, name):
    assert links(text, name) == [A, B]


def test_a_comma_is_part_of_a_link_unless_the_file_is_a_table():
    text = f"{B}1,Home\n{B}2,Cart"
    assert links(text) == text.split()
    assert links(text, "a.csv") == [f"{B}1", f"{B}2"]
    assert links("example.org/a\nlocalhost:3000") == [
        "https://example.org/a",
        "http://localhost:3000",
    ]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (f"{B}\n\nhtp://x.example\nnot a link", "Line 3: “htp://x.example”.*Line 4: “not a link”"),
        (f"oops\n{B}", "Line 1"),
        (f"{B} {B}", "Line 1"),
        (f"{B}caf\ufffd", "Line 1"),
        (f"{B}\njavascript:alert(1)", "Line 2"),
        (f"name,url\nA,{B}\nB,", "Line 3: it has no cell"),
        (f"A,htp://a.example\nB,{B}", "Line 1"),
        (f"name,url\nA,{A}", "Line 2"),
        (f"id\turl\n#1\t{B}\n#2\t{B}a b", "Line 3"),
        (
            f'url\tnote\n{A}\t\n{B}\t"Buy now\n{B}3\tx\n{B}4\t',
            "Line 3: .* quote that is not closed",
        ),
        (f'page;url\n"Home;{B}\nCart;{B}2\nA 5" screen;{B}3', "Line 2: .* quote"),
        (f'url,name,note\n{B},"Home\nb.example/x,B', "Line 2: .* quote"),
        (f"name,url\nA,{B}\n#Delete account,{B}delete", "Line 3: .* may be a comment"),
        (f"name\turl\nA\t{B}\n# of items\t{B}count", "Line 3: .* may be a comment"),
        (f"from,to\n{B},{B}", "several columns"),
        ("# nothing\n", "no link"),
        ("PK\3\4\0", "not text"),
        pytest.param(f"{B}\n" * 1001, "over 1,000", id="many"),
        pytest.param("x\n" * 9, "4 more lines", id="bad"),
    ],
)
def test_a_bad_list_is_refused_with_its_cause(text, said):
    with pytest.raises(UsageError, match=said):
        links(text)


@given(
    st.lists(
        st.tuples(st.text('a ,;"\né', max_size=6), st.text("a,;=&é%'", max_size=6)), min_size=1
    ),
    st.sampled_from(",;\t"),
)
def test_what_a_spreadsheet_writes_gives_its_column(rows, delimiter):
    out = io.StringIO()
    cells = [(name, B + tail) for name, tail in rows]
    csv.writer(out, delimiter=delimiter).writerows([("name", "url"), *cells])
    assert links(out.getvalue()) == [link for _, link in cells]


@pytest.mark.parametrize(
    "form", ['"{}",', "'{}',", "{},", "- {}", "1. {}", "<{}>", "* [A page]({})", "\u200e{}\u200b"]
)
def test_a_list_from_code_or_a_document_gives_its_bare_links(form):
    assert links("\n".join(map(form.format, (A, B, B)))) == [A, B, B]


@pytest.mark.parametrize("typo", ["http//a.example/home", "/home", "tel:+4412"])
def test_a_bad_link_in_the_first_row_is_no_heading(typo):
    with pytest.raises(UsageError, match="Line 1"):
        links(f"Home,{typo}\nCart,{B}\nHelp,{B}", "links.csv")


async def test_a_picture_of_another_links_page_is_not_kept(engine, adb):
    adb.attach(screen=samples.png(1, 120, 200))
    [phone] = (await engine.fleet.everything()).phones
    run, shoot = LinkRun([phone], read_links(A)), engine.courier.screenshot

    async def after_another_send(phone):
        await engine.courier.push(phone, read_links(B)[0])
        return await shoot(phone)

    async def keep(*_):
        return "kept.png"

    engine.courier.screenshot = after_another_send
    await run.run(engine.courier, PushOptions(), keep)
    [cell] = run.cells
    assert not cell.picture and "Another link" in cell.no_picture


@pytest.mark.parametrize("heading", ["Page (prod/stage)", "Website:", "properties.page_url"])
def test_a_heading_may_have_the_signs_of_a_link(heading):
    assert links(f"Name,{heading}\nCart,{B}\nHelp,{B}", "links.csv") == [B, B]


def test_two_wrapped_links_on_a_line_are_refused():
    with pytest.raises(UsageError):
        links(f"{B}\n'{B}','{B}'")
