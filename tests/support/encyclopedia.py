"""A page like Wikipedia's, with formulas, figures, footnotes and code. The lab serves it."""

import math

from tests.support import samples
from tests.support.pages import HTML, html
from tests.support.services import Reply

TITLE = "Harmonic oscillator"
CODE = '''def swing(x, v, k=1.0, dt=0.01):
\t"""One step 😀 of the leapfrog method."""
\tv -= k * x * dt  # Hooke's law

\treturn x + v * dt, v'''
_WAVE = " ".join(
    f"{20 + x},{110 - 90 * math.exp(-x / 160) * math.cos(x / 14):.1f}" for x in range(440)
)
CHART = (
    '<svg xmlns="http://www.w3.org/2000/svg" width="480" height="220">'
    '<path d="M20 10V210M20 110H470" stroke="black" fill="none"/>'
    f'<polyline points="{_WAVE}" stroke="#c33" stroke-width="2" fill="none"/></svg>'
)
_FILLER = (
    "<p>Almost any system that rests in a stable balance swings in this way when it is nudged, "
    "which is why the same sums describe clocks, bridges, molecules and radio circuits. The "
    "larger the swing, the less exact the description becomes.</p>"
)


def tex(source, display="inline"):
    return (
        f'<span class="mwe-math-element"><math display="{display}" '
        f'alttext="{{\\displaystyle {source}}}"></math></span>'
    )


def cite(number):
    return f'<sup id="cite_ref-{number}"><a href="#cite_note-{number}">[{number}]</a></sup>'


def figure(source, alt, caption, size=""):
    picture = f'<img src="{source}" alt="{alt}" {size}>'
    return f"<figure>{picture}<figcaption>{caption}</figcaption></figure>"


def article(other_site):
    force, speed = tex(r"F=-kx"), tex(r"\omega ={\sqrt {\frac {k}{m}}}")
    motion = tex(r"m{\frac {d^{2}x}{dt^{2}}}+c{\frac {dx}{dt}}+kx=0", "block")
    levels, real = tex(r"E_{n}=\hbar \omega (n+{\tfrac {1}{2}})"), tex(r"x\in \mathbb {R}")
    unknown, size = tex(r"\nosuchcommand{y}"), 'width="480" height="220"'
    return f"""<main><h1>{TITLE}</h1>
<p>A <b>harmonic oscillator</b> is a system that is pulled back to rest by a force {force}, where
{tex("k")} is a constant and {real} is how far it has moved.{cite(1)} It swings at the rate {speed},
whatever the size of the swing. See <a href="#Computing">how to compute it</a>.</p>
{figure("chart.svg", "A wave that dies away", "An oscillator comes to rest.", size)}
<h2 id="Damping">Damping</h2><p>With friction, the motion obeys{cite(2)}</p><p>{motion}</p>
<p>After n swings the height is 2<sup>n+1</sup> times less, not <s>fifty</s> forty. In quantum
theory the levels are {levels}, and {unknown} cannot be drawn.</p>{_FILLER}
<h3 id="Kinds">Kinds of damping</h3>
<table><tr><th>Kind</th><th>Ratio</th><th>What it does</th></tr>
<tr><td>Light</td><td>{tex("0&lt;c&lt;1")}</td><td>Swings, and dies away slowly</td></tr>
<tr><td>Critical</td><td>{tex("c=1")}</td><td>Returns as fast as it can</td></tr></table>
<blockquote><p>As the extension, so the force. That is the whole of the law.</p></blockquote>
<h2 id="Computing">Computing</h2><p>The function <code>swing</code> takes one step:</p>
<pre><code class="language-python">{CODE}</code></pre>{_FILLER * 3}
<h2 id="Waves">Waves at sea</h2>{_FILLER}
{figure("sea.png", "The sun over a calm sea", "A picture whose size the page does not state.")}
{_FILLER}{figure(f"{other_site}/encyclopedia/far.png", "A harbour at dusk", "From another site.")}
<h2 id="Languages">In other languages</h2>
<p>المتذبذب التوافقي هو نظام تعيده قوة إلى موضع سكونه،
وتتناسب هذه القوة مع الإزاحة {force} في كل لحظة من لحظات الحركة، مهما كان اتساعها.</p>
<ol><li>البندول البسيط في الساعات القديمة</li><li>RLC دائرة كهربائية في أجهزة الراديو</li></ol>
<blockquote><p>כוח הקפיץ גדל ככל שמותחים אותו יותר.</p></blockquote>
<table><tr><th>النوع</th><th>السلوك</th></tr>
<tr><td>خفيف</td><td>يتأرجح ثم يهدأ ببطء.</td></tr></table>
<p>谐振子是一种受到回复力作用的系统，回复力的大小与位移成正比，方向与位移相反。
钟摆、弹簧和电路都可以用同样的方程来描述。</p>
{_FILLER * 2}<h2 id="Notes">Notes</h2><ol>
<li id="cite_note-1">Hooke stated the law as an anagram,
and gave the answer {force} two years later.</li>
<li id="cite_note-2">Friction is taken to grow with speed,
which holds for slow motion in a fluid.</li>
</ol></main>"""


def reply(seen):
    """Its pictures are on its own host, but for one on `localhost`, which counts as another."""
    if seen.path.endswith(".svg"):
        return Reply(CHART.encode())
    if seen.path.endswith(".png"):
        return Reply(samples.png(len(seen.path), 400, 180))
    port = seen.headers["Host"].rpartition(":")[2]
    return Reply(html(article(f"http://localhost:{port}"), TITLE).encode(), headers=HTML)
