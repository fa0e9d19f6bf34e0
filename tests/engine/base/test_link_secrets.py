"""Keys in links are found by their names, and nothing else in a link is changed."""

import random
from urllib.parse import quote

import pytest

from engine.base.link_secrets import keys_in_link, with_keys_hidden

SHOP = "https://shop.example/cart"


@pytest.mark.parametrize(
    ("ending", "shown"),
    [
        ("?token=PLANTED&size=large", "?token=X&size=large"),
        ("?size=large&API_Key=PLANTED#top", "?size=large&API_Key=X#top"),
        ("#access_token=PLANTED&state=1", "#access_token=X&state=1"),
        (";jsessionid=PLANTED", ";jsessionid=X"),
        ("?next=/cart?token=PLANTED", "?next=X"),
        ("?next=https%3A%2F%2Fann%3APLANTED%40a.example", "?next=X"),
        ("?author=Austen&keywords=harbour&sort_key=newest&passengers=2", None),
        ("?next=%2Fcart%3Fsize%3Dlarge", None),
    ],
)
def test_only_keys_are_hidden(ending, shown):
    said = with_keys_hidden(f"Not sent: {SHOP}{ending} again", "X")
    assert said == f"Not sent: {SHOP}{shown or ending} again"


def test_a_key_is_hidden_among_any_fields_and_inside_a_link_that_carries_it_along():
    chance = random.Random(1)
    for _ in range(200):
        fields = [f"f{n}={chance.getrandbits(40):x}" for n in range(chance.randrange(4))]
        fields.insert(chance.randint(0, len(fields)), "token=PLANTED")
        link = f"{SHOP}?{'&'.join(fields)}"
        for _ in range(chance.randrange(3)):
            link = f"https://login.example/?next={quote(link, safe='')}"
        assert "PLANTED" not in with_keys_hidden(link, "X")


def test_a_code_is_a_key_only_if_it_is_long_and_a_password_always_is():
    link = "https://a.example/?code=SPRING24&code=0123456789abcdef&password=abc&login=true"
    assert keys_in_link(link) == ["0123456789abcdef", "abc"]
