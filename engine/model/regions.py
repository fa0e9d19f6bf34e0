"""Regions, under DuckDuckGo's codes, and what each is called by the other services."""

from typing import NamedTuple


class Region(NamedTuple):
    name: str
    country: str  # ISO 3166
    language: str  # ISO 639, which is also the Wikipedia host


# The codes are not ISO: uk-en is Britain, ua-uk is Ukrainian, and Japanese is "jp".
_TABLE = """
ar-es AR es Argentina; au-en AU en Australia; at-de AT de Austria; be-fr BE fr Belgium (fr);
be-nl BE nl Belgium (nl); br-pt BR pt Brazil; bg-bg BG bg Bulgaria; ca-en CA en Canada (en);
ca-fr CA fr Canada (fr); ct-ca ES ca Catalonia; cl-es CL es Chile; cn-zh CN zh China;
co-es CO es Colombia; hr-hr HR hr Croatia; cz-cs CZ cs Czech Republic; dk-da DK da Denmark;
ee-et EE et Estonia; fi-fi FI fi Finland; fr-fr FR fr France; de-de DE de Germany;
gr-el GR el Greece; hk-tzh HK zh Hong Kong; hu-hu HU hu Hungary; is-is IS is Iceland;
in-en IN en India; id-en ID en Indonesia; ie-en IE en Ireland; il-en IL en Israel;
it-it IT it Italy; jp-jp JP ja Japan; lv-lv LV lv Latvia; lt-lt LT lt Lithuania;
my-en MY en Malaysia; mx-es MX es Mexico; nl-nl NL nl Netherlands; nz-en NZ en New Zealand;
no-no NO no Norway; pk-en PK en Pakistan; pe-es PE es Peru; ph-en PH en Philippines;
pl-pl PL pl Poland; pt-pt PT pt Portugal; ro-ro RO ro Romania; ru-ru RU ru Russia;
xa-ar SA ar Saudi Arabia; sg-en SG en Singapore; sk-sk SK sk Slovakia; sl-sl SI sl Slovenia;
za-en ZA en South Africa; kr-kr KR ko South Korea; es-ca ES ca Spain (ca); es-es ES es Spain (es);
se-sv SE sv Sweden; ch-de CH de Switzerland (de); ch-fr CH fr Switzerland (fr);
tw-tzh TW zh Taiwan; th-en TH en Thailand; tr-tr TR tr Turkey; ua-uk UA uk Ukraine;
uk-en GB en United Kingdom; us-en US en United States (en); us-es US es United States (es);
vn-en VN en Vietnam
"""

REGIONS = {
    code: Region(name.strip(), country, language)
    for code, country, language, name in (row.split(maxsplit=3) for row in _TABLE.split(";"))
}
