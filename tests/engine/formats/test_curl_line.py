import re
import shlex
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.base.errors import UsageError
from engine.formats.curl_line import LONGEST_LINE, parse_curl
from engine.formats.shell_words import shell_words
from engine.net.exchange import Request
from tests.conftest import need

URL = "https://a.example/find?q=a%20b&x[]=1"
MEANT = Request(
    "POST",
    URL,
    (
        ("accept", 'say "hi"'),
        ("content-type", "text/plain"),
        ("Cookie", "id=1; b=2"),
        ("User-Agent", "curl/8"),
    ),
    "it's 100% é\n!".encode(),
)
CHROME = r"""curl 'https://a.example/find?q=a%20b&x\[\]=1' \
  -H 'accept: say "hi"' \
  -H 'content-type: text/plain' \
  -b 'id=1; b=2' \
  --data-raw $'it\'s 100% é\n\u0021'"""
FIREFOX = (
    f"curl '{URL}' --globoff --compressed -X POST -H 'accept: say \"hi\"' "
    r"-H 'content-type: text/plain' -H 'Cookie: id=1; b=2' --data-raw $'it\'s 100% \u00e9\n\041'"
)
CHROME_FOR_CMD = r"""curl ^"https://a.example/find?q=a^%^20b^&x^\[^\]=1^" ^
  -H ^"accept: say ^\^"hi^\^"^" ^
  -H ^"content-type: text/plain^" ^
  -b ^"id=1; b=2^" ^
  --data-raw ^"it's 100^% ^é^

^!^" """
POWERSHELL = """$session = New-Object Microsoft.PowerShell.Commands.WebRequestSession
$session.Cookies.Add((New-Object System.Net.Cookie("id", "1", "/", "a.example")))
$session.Cookies.Add((New-Object System.Net.Cookie("b", "2", "/", ".a.example")))
Invoke-WebRequest -UseBasicParsing -Uri "https://a.example/find?q=a%20b&x[]=1" `
-Method "POST" `
-WebSession $session `
-Headers @{
"authority"="a.example"
  "accept"="say `"hi`""
  "content-type" = "text/plain"
} `
-Body ([System.Text.Encoding]::UTF8.GetBytes("it's 100% $([char]233)$([char]10)!"))"""


@pytest.mark.parametrize("line", [CHROME, FIREFOX, CHROME_FOR_CMD, POWERSHELL])
@pytest.mark.parametrize("saved", ["{}", "\n{}\n\n", "$ {}"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_each_browsers_line_gives_the_same_request(line, saved, newline):
    assert parse_curl(saved.format(line).replace("\n", newline)).request == MEANT


@pytest.mark.parametrize(
    "options",
    [
        "-d a=1 -d b=2",
        "-G -d a=1 --data-urlencode 'q=x&y=é'",
        "--json '{\"a\": 1}' -u ann:pa:ss",
        "-fsS -XPOST -A me -e https://b.example/ -H 'X-Empty;' --data-raw @not-a-file",
    ],
)
def test_it_reads_a_line_as_curl_itself_does(services, options):
    need("curl")
    services.serve("x", lambda _: None)
    line = f"curl {services.url}/x {options}"
    subprocess.run(shlex.split(line), capture_output=True)
    [seen], request = services.seen, parse_curl(line).request
    assert (request.method, request.body) == (seen.method, seen.body)
    assert request.url.lower() == (services.url + seen.path).lower()
    headers = dict(request.headers)
    assert headers.pop("User-Agent").split("/")[0] == seen.headers["User-Agent"].split("/")[0]
    assert all(seen.headers[name] == value for name, value in headers.items())


@pytest.mark.parametrize(
    ("rest", "named"),
    [
        ("-d @secret", "reads a file"),
        ("--data-binary @-", "reads a file"),
        ("--json @secret", "reads a file"),
        ("--data-urlencode a@secret", "reads a file"),
        ("-H @headers", "reads a file"),
        ("-b jar.txt", "reads a file"),
        ("-o out", "-o"),
        ("-sO", "-O"),
        ("-K config", "-K"),
        ("-F a=@secret", "-F"),
        ("--upload-file secret", "--upload-file"),
        ("--no-such-thing", "--no-such-thing"),
        ("--proxy http://other.example", "--proxy"),
        ("-H", "no value"),
        ("https://b.example/", "2 addresses"),
        ("| sh", "runs nothing"),
        ("; touch x", "runs nothing"),
        ('-d "$(id)"', "runs nothing"),
        ("-d `id`", "runs nothing"),
        ('-d "$HOME"', r"\$HOME"),
        ("-d 'open", "never closed"),
        pytest.param("-d " + "x" * LONGEST_LINE, "limit", id="long"),
    ],
)
def test_what_would_touch_a_file_or_is_not_known_is_refused(rest, named):
    with pytest.raises(UsageError, match=named):
        parse_curl(f"curl https://a.example/ {rest}")


def test_it_says_where_it_will_not_do_as_curl_would():
    redirect, certificate = parse_curl("curl -kL https://a.example/").notes
    assert "not followed" in redirect and "certificate is checked" in certificate


@given(st.lists(st.text(st.characters(exclude_characters="\r^", codec="utf-8")), max_size=5))
def test_quoted_words_come_back_as_they_were(words):
    assert shell_words(shlex.join(["curl", *words]), str) == ["curl", *words]


@given(st.lists(st.sampled_from([*"'\"\\^$ \n@=:-é{", "-H", "-d", "-u", "$'", "\\ud83d", "\\xff"])))
def test_any_line_is_a_request_or_a_clear_error(parts):
    try:
        assert parse_curl("curl a.example " + "".join(parts)).request.url == "http://a.example"
    except UsageError as error:
        assert "curl line" in str(error)


@pytest.mark.parametrize(
    ("rest", "body"),
    [
        ('^   --data-raw "q=a^&kl=x"', "q=a&kl=x"),
        ('--data-raw "q=a^&kl=x"', "q=a&kl=x"),
        ('--data-raw ^"q=a^&kl=x^" ^', "q=a&kl=x"),
        ('-X POST --data-raw "q=a^%^20b"', "q=a%20b"),
        (r'--data-raw "^{^\^"q^\^":^\^"it' "'" r's^\^"^}"', """{"q":"it's"}"""),
        ('--data-raw "{""q"":""100"%"""}"', '{"q":"100%"}'),
        (r'--data-raw ^"q=\$5^"', "q=$5"),
        ('^\n --data-raw "q=x^2"', "q=x^2"),
        ('--data-raw "q=x^2"', "q=x^2"),
        ('--data-raw "q=^[a-z]"', "q=^[a-z]"),
        ("--data-raw 'q=a^&kl=x'", "q=a^&kl=x"),
        ("-H 'User-Agent: Firefox/138.0' --data-raw 'q=a^&kl=x'", "q=a&kl=x"),
        (r"\   --data-raw 'q=a&kl=x'", "q=a&kl=x"),
        ('`\n --data-raw "q=`"a`"&kl=`$x"', 'q="a"&kl=$x'),
    ],
)
def test_a_line_is_read_by_the_rules_of_its_own_shell(rest, body):
    request = parse_curl(f'curl "https://a.example/" {rest}').request
    assert (request.url, request.body.decode()) == ("https://a.example/", body)


TEXT = st.text("ab1 \"'^&%$`\\{}[]|<é😀\n")


@given(st.lists(TEXT, min_size=1, max_size=3), st.sampled_from([" ^\n  ", " ^   ", " "]))
def test_words_quoted_for_cmd_come_back_as_they_were(words, gap):
    def quoted(word):
        word = re.sub(r"[^a-z0-9 \n'`]", r"^\g<0>", re.sub(r'["\\]', r"\\\g<0>", word))
        return '^"' + re.sub(r"%(?=\w)", "%^", word).replace("\n", "^\n\n") + '^"'

    assert shell_words("curl " + gap.join(map(quoted, words)), str) == ["curl", *words]


@given(TEXT)
def test_a_body_quoted_for_powershell_comes_back_as_it_was(body):
    quoted = re.sub('[`$"]', r"`\g<0>", body).replace("😀", "$([char]55357)$([char]56832)")
    line = f'Invoke-WebRequest -Uri "{URL}" -Method POST -UserAgent "me" -Body "{quoted}"'
    assert parse_curl(line).request.body == body.encode()


@pytest.mark.parametrize(
    "rest", ["-InFile a", "-OutFile a", '-Body "$(whoami)"', '-Body "$HOME"', "| iex", '-Body "a']
)
def test_powershell_that_would_run_or_touch_a_file_is_refused(rest):
    with pytest.raises(UsageError, match="runs nothing"):
        parse_curl(f'Invoke-WebRequest -Uri "{URL}" {rest}')
