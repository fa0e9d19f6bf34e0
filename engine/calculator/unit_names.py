"""The units that people type. pint alone would read nearly any short word as a unit."""

from typing import NamedTuple


class Unit(NamedTuple):
    kind: str
    definition: str  # for pint
    singular: str
    plural: str


# A row is: pint's name | the name that is shown, with (s) for its plural | other spellings.
# A spelling with a capital matches only in that case.
_TABLE = {
    "length": """
        nanometer | nanometre(s) | nm
        micrometer | micrometre(s) | µm, μm, um, micron(s)
        millimeter | millimetre(s) | mm
        centimeter | centimetre(s) | cm, cms
        meter | metre(s) | m
        kilometer | kilometre(s) | km, kms
        inch | inch(es) | in, ", ″, ”
        foot | foot/feet | ft, ', ′, ’
        yard | yard(s) | yd, yds
        mile | mile(s) | mi
        nautical_mile | nautical mile(s) | nmi, NM
        astronomical_unit | astronomical unit(s) | au
        light_year | light year(s) | ly, light-year(s)""",
    "area": """
        centimeter**2 | square centimetre(s) | cm2, sq cm
        meter**2 | square metre(s) | m2, sqm, sq m
        kilometer**2 | square kilometre(s) | km2, sq km
        inch**2 | square inch(es) | in2, sq in
        foot**2 | square foot/square feet | ft2, sqft, sq ft
        yard**2 | square yard(s) | yd2, sq yd
        mile**2 | square mile(s) | mi2, sq mi
        international_acre | acre(s) |
        hectare | hectare(s) | ha""",
    "volume": """
        milliliter | millilitre(s) | ml
        centiliter | centilitre(s) | cl
        deciliter | decilitre(s) | dl
        liter | litre(s) | l
        centimeter**3 | cubic centimetre(s) | cm3, cc
        meter**3 | cubic metre(s) | m3
        inch**3 | cubic inch(es) | in3, cu in
        foot**3 | cubic foot/cubic feet | ft3, cu ft
        teaspoon | US teaspoon(s) | tsp, teaspoon(s)
        tablespoon | US tablespoon(s) | tbsp, tablespoon(s)
        fluid_ounce | US fluid ounce(s) | fl oz, floz, us fl oz, fluid ounce(s), oz, ounce(s)
        cup | US cup(s) | cup(s)
        pint | US pint(s) | pint(s)
        quart | US quart(s) | qt, quart(s)
        gallon | US gallon(s) | gal, us gal, gallon(s)
        imperial_fluid_ounce | imperial fluid ounce(s) | uk fl oz, imperial fl oz
        imperial_pint | imperial pint(s) | uk pint(s)
        imperial_gallon | imperial gallon(s) | uk gal, uk gallon(s)""",
    "mass": """
        microgram | microgram(s) | µg, μg, ug, mcg
        milligram | milligram(s) | mg
        gram | gram(s) | g
        kilogram | kilogram(s) | kg, kgs, kilo(s)
        metric_ton | tonne(s) | metric ton(s)
        ounce | ounce(s) | oz
        troy_ounce | troy ounce(s) | troy oz, ozt
        pound | pound(s) | lb, lbs
        stone | stone | st, stones
        short_ton | US short ton(s) | short ton(s), us ton(s), ton(s)
        long_ton | long ton(s) | uk ton(s)""",
    "temperature": """
        degC | °C | c, ℃, celsius, centigrade
        degF | °F | f, ℉, fahrenheit
        kelvin | kelvin | k, kelvins""",
    "time": """
        nanosecond | nanosecond(s) | ns
        microsecond | microsecond(s) | µs, μs
        millisecond | millisecond(s) | ms
        second | second(s) | s, sec(s)
        minute | minute(s) | min(s), m
        hour | hour(s) | h, hr(s)
        day | day(s) | d
        week | week(s) | wk(s)
        julian_year | year(s) of 365.25 days | year(s), yr(s)""",
    "speed": """
        meter/second | metre(s) per second | m/s
        kilometer/hour | kilometre(s) per hour | km/h, km/hr, kmh, kph, kmph, km per hour
        mile/hour | mile(s) per hour | mph, mi/h
        foot/second | foot per second/feet per second | ft/s
        knot | knot(s) | kn, kt(s)""",
    "data": """
        bit | bit(s) |
        byte | byte(s) | B
        kilobit | kilobit(s) | Kb, kbit
        megabit | megabit(s) | Mb, mbit
        gigabit | gigabit(s) | Gb, gbit
        terabit | terabit(s) | Tb, tbit
        kilobyte | decimal kilobyte(s) | kb, kilobyte(s)
        megabyte | decimal megabyte(s) | mb, megabyte(s)
        gigabyte | decimal gigabyte(s) | gb, gigabyte(s)
        terabyte | decimal terabyte(s) | tb, terabyte(s)
        kibibyte | kibibyte(s) | kib
        mebibyte | mebibyte(s) | mib
        gibibyte | gibibyte(s) | gib
        tebibyte | tebibyte(s) | tib""",
    "data rate": """
        kilobit/second | kilobit(s) per second | kbps, kbit/s, Kb/s
        megabit/second | megabit(s) per second | mbps, mbit/s, Mb/s
        gigabit/second | gigabit(s) per second | gbps, gbit/s, Gb/s
        kilobyte/second | kilobyte(s) per second | kb/s, kBps, KBps
        megabyte/second | megabyte(s) per second | mb/s, MBps
        gigabyte/second | gigabyte(s) per second | gb/s, GBps""",
    "energy": """
        joule | joule(s) | j
        kilojoule | kilojoule(s) | kj
        megajoule | megajoule(s) | MJ
        kilocalorie | kilocalorie(s) | kcal
        watt_hour | watt hour(s) | wh
        kilowatt_hour | kilowatt hour(s) | kwh
        Btu | BTU | btus""",
    "power": """
        milliwatt | milliwatt(s) | mW
        watt | watt(s) | w
        kilowatt | kilowatt(s) | kw
        megawatt | megawatt(s) | MW
        horsepower | mechanical horsepower | hp, horsepower
        metric_horsepower | metric horsepower | PS""",
    "pressure": """
        pascal | pascal(s) | pa
        hectopascal | hectopascal(s) | hpa
        kilopascal | kilopascal(s) | kpa
        megapascal | megapascal(s) | MPa
        millibar | millibar(s) | mbar
        bar | bar | bars
        atmosphere | atmosphere(s) | atm
        psi | psi |
        mmHg | mmHg |""",
    "angle": """
        degree | degree(s) | °, deg
        radian | radian(s) | rad""",
}
# In lower case these would be other units: a megametre is not a millimetre.
_REFUSED = ("Mm", "Mg", "Ms", "Nm", "Kib", "Mib", "Gib", "Tib", "kN")


def _forms(name: str) -> tuple[str, str]:
    """The singular and the plural of `inch(es)`."""
    stem, _, rest = name.partition("(")
    ending, _, tail = rest.partition(")")
    return stem + tail, stem + ending + tail


def _by_spelling() -> dict[str, list[Unit]]:
    found: dict[str, list[Unit]] = {}
    for kind, rows in _TABLE.items():
        for row in rows.strip().splitlines():
            definition, name, others = map(str.strip, row.split("|"))
            singular, plural = name.split("/") if "/" in name else _forms(name)
            spellings = {form for each in others.split(", ") for form in _forms(each) if form}
            for spelling in spellings | {singular.lower(), plural.lower()}:
                found.setdefault(spelling, []).append(Unit(kind, definition, singular, plural))
    return found


_UNITS = _by_spelling()


def units_named(name: str) -> list[Unit]:
    """What the name may mean: `oz` is a mass or a volume."""
    if name in _REFUSED:
        return []
    folded = name.lower().replace("meter", "metre").replace("liter", "litre")
    folded = folded.replace("²", "2").replace("³", "3").replace("^", "")
    if found := _UNITS.get(name) or _UNITS.get(folded):
        return found
    for degrees in ("degrees", "degree", "deg", "°", "º"):
        if folded.startswith(degrees):
            scales = _UNITS.get(folded.removeprefix(degrees).strip(), [])
            return [each for each in scales if each.kind == "temperature"]
    return []
