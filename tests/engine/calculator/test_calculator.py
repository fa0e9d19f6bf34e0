import math
import random
import subprocess
import sys
from datetime import UTC, datetime
from fractions import Fraction

import pytest

from engine.calculator import unit_names
from engine.calculator.queries import calculate

WINTER, SUMMER = datetime(2027, 1, 15, 12, tzinfo=UTC), datetime(2027, 7, 15, 12, tzinfo=UTC)


@pytest.mark.parametrize(
    ("query", "text"),
    {
        "17% of 2340": "17% of 2340 = 397.8",
        "What is sqrt(2)*3?": "sqrt(2) × 3 ≈ 4.24264068712",
        "1,000*3": "1000 × 3 = 3000",
        "1.234,5*2": "1234.5 × 2 = 2469",
        "0,125*8": "0.125 × 8 = 1",
        "0.1+0.2": "0.1 + 0.2 = 0.3",
        "10 % 3": "10 mod 3 = 1",
        "5 x 4": "5 × 4 = 20",
        "5²": "5^2 = 25",
        "-2^2": "-(2^2) = -4",
        "2**3**2": "2^(3^2) = 512",
        "8/2*4": "(8 ÷ 2) × 4 = 16",
        "2^64": "2^64 = 18446744073709551616",
        "10^200+1-10^200": "10^200 + 1 - 10^200 = 1",
        "sqrt(2)^2-2": "sqrt(2)^2 - 2 ≈ 0",
        "√2/2": "sqrt(2) ÷ 2 ≈ 0.707106781187",
        "80 + 15%": "80 + 15% of 80 = 92",
        "20% off 50": "20% off 50 = 40",
        "15 is what % of 60": "15 out of 60 = 25%",
        "sin(30)": "sin(30°) = 0.5; sin(30 rad) ≈ -0.988031624093",
        "sin(pi)": "sin(π rad) = 0",
        "log(1000)": "log10(1000) = 3",
        "log25": "log10(25) ≈ 1.39794000867",
        "9/11=": "9 ÷ 11 ≈ 0.818181818182",
        "2024 - 1987": "2024 - 1987 = 37",
        "5 miles in km": "5 miles = 8.04672 kilometres",
        "350 F to C": "350 °F ≈ 176.6667 °C",
        "-40 C to F": "-40 °C = -40 °F",
        "1,5 km in m": "1.5 kilometres = 1500 metres",
        "5 ft 11 in to cm": "5 feet 11 inches = 180.34 centimetres",
        "6ft2 in cm": "6 feet 2 inches = 187.96 centimetres",
        "5 in in cm": "5 inches = 12.7 centimetres",
        "100 m2 in sq ft": "100 square metres ≈ 1076.391 square feet",
        "1 acre in m²": "1 acre = 4046.8564224 square metres",
        "1 cup in ml": "1 US cup = 236.5882365 millilitres",
        "1½ uk pints in ml": "1 1/2 imperial pints = 852.391875 millilitres",
        "8 oz in g": "8 ounces = 226.796185 grams",
        "8 oz in ml": "8 US fluid ounces = 236.5882365 millilitres",
        "10 MB in MiB": "10 decimal megabytes = 9.5367431640625 mebibytes",
        "8 Mb in MB": "8 megabits = 1 decimal megabyte",
        "how many feet in a mile": "1 mile = 5280 feet",
    }.items(),
)
def test_a_result_comes_with_its_reading(query, text):
    assert calculate(query).text == text


@pytest.mark.parametrize(
    "query",
    [
        *"1984|9/11|what is 9/11|24/7|50/50|C++|3-1|1939-1945|1939 - 1945|2024/25|4x4|0x10".split(
            "|"
        ),
        *"2024-12-25|12/25/2024|12 / 25 / 2024|555-1234|(555) 123-4567|+1 555 123 4567".split("|"),
        *"555 - 123 - 4567|3.11.7|3.10-3.12|10.0.0.0/8|501(c)(3)|12(3)|18+|100%|-5|007+1".split(
            "|"
        ),
        *"3 men in a boat|2 in 1|5k in miles|100 usd in eur|10 pounds in dollars".split("|"),
        *"1/0=|0^0|sqrt(-1)|ln(0)|tan(90°)|-7 mod 3|6/2(1+2)|log(8,2)|1,5+1,000".split("|"),
        *"-500 C to F|5 Mm in km|5 kg in m|9am IST in UTC|13pm London in Tokyo".split("|"),
        *"9**9**9**9|99999!|0.5^99999|exp(-9999)|exp(9999)|2^0.5^-99|1e999^1e999".split("|"),
        "1:30am London to UTC on 2027-03-28",
        "1:30am London to UTC on 2027-10-31",
        "3pm London in Tokyo on 2027-02-30",
        *"E-2|pi-4|exp 2027|50% 2024|ln(1+1e-99)|log4j".split("|"),
        "(" * 99,
        "(" * 3000 + "1+1" + ")" * 3000,
    ],
    ids=lambda query: query[:40],
)
def test_what_is_unclear_huge_or_no_sum_gives_nothing(query):
    assert calculate(query) is None


@pytest.mark.parametrize(
    ("query", "now", "result"),
    [
        ("3pm London in Tokyo", WINTER, "00:00 Sat 16 Jan 2027, Asia/Tokyo (UTC+09:00)"),
        ("3pm London in Tokyo", SUMMER, "23:00 Thu 15 Jul 2027, Asia/Tokyo (UTC+09:00)"),
        ("12am utc+5:30 to GMT", WINTER, "18:30 Thu 14 Jan 2027, UTC"),
        (
            "what time is it in Tokyo?",
            WINTER.replace(hour=1),
            "10:00 Fri 15 Jan 2027, Asia/Tokyo (UTC+09:00)",
        ),
        ("9am Auckland in UTC", WINTER, "20:00 Fri 15 Jan 2027, UTC"),
        ("noon nyc in uk on 2027-03-20", WINTER, "16:00 Sat 20 Mar 2027, Europe/London (UTC)"),
    ],
)
def test_a_time_follows_the_clocks_of_its_day(query, now, result):
    assert calculate(query, now).result == result


def test_an_abbreviation_out_of_season_is_given_both_ways():
    assert not calculate("9am PST in UTC", WINTER).other
    assert not calculate("9am PST in CET", SUMMER).other  # both readings give 18:00
    found = calculate("9am PST in UTC", SUMMER)
    assert found.result.startswith("16:00") and "PST (UTC-08:00) = 17:00" in found.other


def random_sum(chance, depth):
    if not depth:
        number = f"{chance.randint(1, 999)}.{chance.randint(1, 9)}"
        return number, Fraction(number)
    (left, a), (right, b) = (random_sum(chance, chance.randrange(depth)) for _ in range(2))
    sign, value = chance.choice([("+", a + b), ("-", a - b), ("*", a * b), ("/", a / (b or 1))])
    return (f"({left}{sign}{right})", value) if b else (left, a)


def test_random_sums_are_right_and_their_readings_mean_the_same():
    chance = random.Random(1)
    for _ in range(300):
        text, value = random_sum(chance, 3)
        found = calculate(f"{text}=")
        assert abs(Fraction(found.result) - value) <= abs(value) / 10**11, text
        assert found.exact == (Fraction(found.result) == value), text
        if len(found.reading) < 99:
            assert calculate(f"{found.reading}=") == found


def test_functions_agree_with_the_math_module():
    chance = random.Random(2)
    for _ in range(100):
        name = chance.choice("sin cos tan sqrt cbrt exp log2 log10".split())
        x = round(chance.uniform(0.01, 50), 3)
        found = calculate(f"{name}({x}{' rad' if name in 'sin cos tan' else ''})")
        assert float(found.result) == pytest.approx(getattr(math, name)(x), rel=1e-9)


def test_random_text_never_raises():
    chance = random.Random(3)
    pieces = [*"0129.,()+-*/^%!x:=²½'° ", *"sin| in |pi|e|ft|pm| utc|sqrt|99|٣|İ| to |m".split("|")]
    texts = ("".join(chance.choices(pieces, k=chance.randint(1, 9))) for _ in range(5000))
    found = list(filter(None, map(calculate, texts)))
    assert found and all(each.reading and each.result for each in found)


def test_every_unit_converts_to_another_of_its_kind_and_back():
    units = {unit for each in unit_names._UNITS.values() for unit in each}
    names = {
        u: max(
            (n for n, each in sorted(unit_names._UNITS.items()) if u in each and "365" not in n),
            key=len,
        )
        for u in units
    }
    for unit in units:
        other = min(each for each in units if each.kind == unit.kind and each != unit)
        there = calculate(f"300 {names[unit]} to {names[other]}").result.split()[0]
        back = calculate(f"{there} {names[other]} to {names[unit]}").result.split()[0]
        assert float(back) == pytest.approx(300, rel=1e-5), unit


def test_an_ordinary_search_imports_none_of_the_libraries():
    code = """if True:
        import asyncio, sys
        from engine import Engine, Query
        engine = Engine()
        for text in ("asyncio", "3 men in a boat", "1984"):
            assert asyncio.run(engine.search(Query(text), "ddg-html")).results
            engine.close()
            engine = Engine()
        print(*{"pint", "zoneinfo", "tzdata"} & set(sys.modules))"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert done.stdout == "\n"


def test_units_are_converted_without_numpy():
    code = """import sys; from engine.calculator.queries import calculate
print(calculate('1 mile in m').result, 'numpy' in sys.modules)"""
    assert subprocess.check_output([sys.executable, "-c", code]).split()[-1] == b"False"


def test_times_need_no_zones_from_the_system(monkeypatch):
    monkeypatch.setenv("PYTHONTZPATH", "")
    code = "from engine.calculator.queries import *; print(calculate('3pm UTC in Tokyo').result)"
    assert subprocess.check_output([sys.executable, "-c", code]).startswith(b"00:00")
