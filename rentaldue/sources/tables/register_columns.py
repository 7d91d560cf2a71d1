"""What only a register's cells, and its other headings, can tell about its columns."""

import re
from functools import lru_cache, partial

from rentaldue.sources.tables.conventions import (
    looks_like_money,
    looks_like_number,
    may_be_date,
)
from rentaldue.sources.tables.doubts import doubt_numbers, doubt_terms
from rentaldue.sources.tables.headings import NOT_KNOWN, all_words_of, words_of
from rentaldue.sources.tables.locate import require_columns
from rentaldue.sources.tables.name_parts import join_name_parts
from rentaldue.sources.tables.table import TextTable
from rentaldue.sources.tables.unnamed import (
    A_NAME,
    adopt_unnamed_ids,
    adopt_unnamed_owners,
    adopt_unnamed_terms,
)
from rentaldue.sources.tables.vocabulary import SUMS, pattern

LEASE_YEARS = re.compile(
    r"\b(?:years?|yrs?|y)[\W_]{0,2}(?P<first>\d\d?)\b"
    r"(?: ?(?:[-\u2013]|to|thru|through) ?(?P<last>\d\d?)\b|(?P<onward> ?\+| on| and ))?",
    re.IGNORECASE,
)
_NOT_RENT = pattern(r"royalt|bonus|percent|\b(paid|minimum|date|tax|escalat\w*|increase)\b")
NAMES_A_RATE = pattern(r"rate|price|\b{unit}\b")
_PER_SOMETHING = re.compile(r"(/|\b(per|an?) ) ?[a-z]+( [a-z]+)?", re.IGNORECASE)
_END_OF_OPTION = pattern(r"option (period |term )?(expir\w+|ends?)( date| on)?")
_A_NUMBER = re.compile(r"(?=.*\d)(?!.*[a-z]{3} [A-Z][a-z]{2}).{1,30}")
_PER_WORD = re.compile(r"\bper ([a-z]{3,})")
_AN_OPTION = re.compile(r"^option\b|\boption$", re.IGNORECASE)
_MEASURED = pattern(r"\b(gis|calc\w*|mapped|gps)\b")
_A_SENTENCE = re.compile(r"(\S+ ){3}")
_A_PERCENTAGE = re.compile(r"[\d.,]+ ?%")
_A_SUM = re.compile(r"[$£€] ?\d")
_NO_END = re.compile(r"(?i)\b(until|till|perpet|year|month|open|life|held|no end|ongoing|will)")
_DIMENSIONS = re.compile(r"[\d.]+\W{0,2} ?x ?\d", re.IGNORECASE)
_A_REGULATORS = re.compile("licen[cs]e|permit", re.IGNORECASE)
_OWNERS_SHARE = pattern(r"(payee|owners?|lessors?) (share|amount|portion)")
_SIGNED = pattern("{signed}")
_UNIT_NAMES = {
    "acre": r"acre|\bac\b|nma", "hectare": r"hectare|\bha\b", "rod": r"\brods?\b",
    "square foot": r"(sq|square) ?f|\b[prg]?sf\b", "mile": r"\bmiles?\b",
    "megawatt": r"\bmw\b|megawatt", "turbine": "turbine", "pole": r"\bpoles?\b", "claim": "claim",
}  # fmt: skip


def refine_register(table: TextTable, lessor: str) -> None:
    if any(table.mostly(at, _A_SUM.match) for at in table.places.get("agreement id", ())):
        table.require_cells("agreement id", lambda cell: not _A_SUM.match(cell))
    _prefer_numbered_ids(table)
    _prefer_own_file_numbers(table)
    _free_what_holds_no_date(table)
    _separate_vendor_numbers(table)
    _separate_due_sums(table)
    _gather_years(table)
    _pair_next_step(table)
    places = table.places
    _free_what_holds_no_figure(table)
    _free_sums_under_other_headings(table)
    _adopt_owners_sums(table)
    if any(table.mostly(at, _A_PERCENTAGE.fullmatch) for at in places.get("rate or total", ())):
        table.require_cells("rate or total", lambda cell: not _A_PERCENTAGE.fullmatch(cell))
    if table.is_guessed("flat sum") and len(places.get("flat sum", ())) > 1:
        has_figure = partial(table.mostly, test=re.compile(r"\d").search)
        places["flat sum"] = list(filter(has_figure, places["flat sum"])) or places["flat sum"]
    only_termination = "term ends" not in places and "termination" in table.heading("ended").lower()
    if only_termination and table.is_guessed("ended") and table.is_guessed("term ends"):
        table.claim("term ends", places["ended"])
    _prefer_agreed_quantity(table)
    _match_quantity_to_rate(table)
    adopt_unnamed_terms(table)
    _adopt_end_of_options(table)
    table.choose_among_rivals(
        "counterparty", "effective date", "term ends", "quantity", "share", "due date", *SUMS
    )
    adopt_unnamed_ids(table)
    require_columns(table)
    if "counterparty" not in places and not lessor:
        adopt_unnamed_owners(table)
    join_name_parts(table, "counterparty")
    if _SIGNED.search(words_of(heading := table.heading("effective date"))):
        table.notes.append(f"There is no effective date, so dues are counted from {heading}.")
    has_rate = places.keys() & {"payment rate", "rate or total"}
    if has_rate and "quantity" not in places and table.is_guessed("quantity"):
        doubt_numbers(table)
    doubt_terms(table)
    _adopt_remarks(table)


def _free_what_holds_no_figure(table: TextTable) -> None:
    for column in ("quantity", "share", "minimum"):
        said = (cell for at in table.places.get(column, ()) for cell in table.sample(at))
        if not all(map(NOT_KNOWN.fullmatch, said)):
            table.require_cells(column, re.compile(r"\d|^#|^(?i:all|sole)$").search)
    if any(table.mostly(at, _DIMENSIONS.match) for at in table.places.get("quantity", ())):
        table.require_cells("quantity", lambda cell: not _DIMENSIONS.match(cell))


def _adopt_remarks(table: TextTable) -> None:
    """Sentences that speak of the terms are notes, under whatever heading."""
    for at in list(table.only_doubtful) if table.is_guessed("register note") else ():
        if table.mostly(at, _A_SENTENCE.match):
            table.places.setdefault("register note", []).append(at)
            table.doubtful.remove(at)


def _prefer_own_file_numbers(table: TextTable) -> None:
    """A licence or a permit that comes after the office's own number is a regulator's."""
    if table.is_guessed("agreement id") and _A_REGULATORS.search(table.heading("agreement id")):
        chosen = table.places["agreement id"]
        if earlier := [at for at in table.next_best("agreement id") if at < chosen[0]]:
            table.places["agreement id"] = earlier
            if table.is_guessed("other id"):
                table.places.setdefault("other id", []).extend(chosen)


def _prefer_numbered_ids(table: TextTable) -> None:
    """Names and addresses serve as ids only where no other heading has numbers for them."""
    is_number = _A_NUMBER.fullmatch
    named = table.places.get("agreement id", []) if table.is_guessed("agreement id") else []
    if named and not any(table.mostly(at, is_number) for at in named):
        numbered = [at for at in table.next_best("agreement id") if table.mostly(at, is_number)]
        table.places["agreement id"] = numbered or named


def _free_what_holds_no_date(table: TextTable) -> None:
    """Belongs To is headed like an end, and holds names."""
    for column in ("effective date", "term ends"):
        named = (at for at in table.places.get(column, ()) if table.mostly(at, A_NAME.fullmatch))
        if any(not table.mostly(at, _NO_END.search) for at in named):
            table.require_cells(column, re.compile(r"\d").search)


def _separate_vendor_numbers(table: TextTable) -> None:
    """Under Vendor or Business Partner may stand only numbers, with the names beside them."""
    headed = table.places.get("counterparty", []) if table.is_guessed("counterparty") else []
    is_numbered = headed and all(table.mostly(at, str.isdigit) for at in headed)
    if is_numbered and (named := table.next_best("counterparty")):
        table.places["counterparty"] = named
        if table.is_guessed("vendor no"):
            table.places.setdefault("vendor no", headed)


def _free_sums_under_other_headings(table: TextTable) -> None:
    """With no column for the rent, a Payment Schedule or Terms that is full of sums holds it."""
    if not table.places.keys().isdisjoint((*SUMS, "schedule")) or not table.is_guessed("flat sum"):
        return
    for column in filter(table.is_guessed, ("frequency", "due date", "payment basis")):
        if any(table.mostly(at, _A_SUM.search) for at in table.places.get(column, ())):
            table.claim("flat sum", table.places[column])
            return


def _adopt_owners_sums(table: TextTable) -> None:
    """Beside the shares, a second column headed Share that is in money is each owner's sum."""
    for at in table.unused() if "share" in table.places and table.is_guessed("flat sum") else ():
        is_money = table.mostly(at, lambda cell: looks_like_money(cell) and len(cell) > 5)
        if is_money and _OWNERS_SHARE.fullmatch(table.words(at)):
            table.places.setdefault("flat sum", []).append(at)


def _separate_due_sums(table: TextTable) -> None:
    """A column headed Rent Due may hold the day or the sum."""
    if not table.is_guessed("due date"):
        return
    for at in list(table.places.get("due date", ())):
        if table.mostly(at, _is_more_than_a_day):
            table.places["due date"].remove(at)
            if table.is_guessed("flat sum"):
                table.places.setdefault("flat sum", []).append(at)
    if not table.places.get("due date"):
        table.places.pop("due date", None)


def _gather_years(table: TextTable) -> None:
    """Columns of rent by lease year are its steps. The first is the sum, if no other gives it."""
    spans = {
        at: found
        for at in range(len(table.headings))
        if (found := LEASE_YEARS.search(table.headings[at][:80]))
        and not _NOT_RENT.search(table.words(at))
        and table.mostly(at, looks_like_number)
    }
    firsts = [int(found["first"]) for found in spans.values()]
    if len(spans) < 2 or firsts != sorted({1, *firsts}) or not table.is_guessed("rent by year"):
        return
    for column, places in list(table.places.items()):
        if table.is_guessed(column) and not set(places).isdisjoint(spans):
            table.places[column] = [at for at in places if at not in spans]
    table.places = {column: places for column, places in table.places.items() if places}
    table.places["rent by year"] = list(spans)
    if table.places.keys().isdisjoint(SUMS):
        is_a_rate = NAMES_A_RATE.search(table.words(min(spans)))
        table.places["rate or total" if is_a_rate else "flat sum"] = [min(spans)]


def _pair_next_step(table: TextTable) -> None:
    """A next sum is of no use without its day, nor the day without the sum."""
    pair = ("next sum", "next sum date")
    if not table.places.keys() >= set(pair):
        for column in filter(table.is_guessed, pair):
            table.places.pop(column, None)


def _is_more_than_a_day(cell: str) -> bool:
    return looks_like_number(cell) and not may_be_date(cell) and not re.fullmatch(r"\d\d?", cell)


def _adopt_end_of_options(table: TextTable) -> None:
    """An option's expiry is the term's end only where the agreements are options."""
    sums = " ".join(all_words_of(table.heading(column)) for column in SUMS)
    are_options = any(table.mostly(at, _AN_OPTION.search) for at in table.unused())
    ends = [at for at in table.unused() if _END_OF_OPTION.fullmatch(table.words(at))]
    if ends and (are_options or "option" in sums) and table.is_guessed("term ends"):
        table.places.setdefault("term ends", ends)


def _prefer_agreed_quantity(table: TextTable) -> None:
    """Rent goes by the agreement's acres, and not by the map's."""
    rivals = table.places.get("quantity", []) if table.is_guessed("quantity") else []
    if agreed := [at for at in rivals if not _MEASURED.search(table.words(at))]:
        table.places["quantity"] = agreed


def _match_quantity_to_rate(table: TextTable) -> None:
    """A rate for each rod is multiplied by the rods, even where the acres are given too."""
    rate = all_words_of(table.heading("payment rate"))
    unit, other = unit_in(rate), _PER_WORD.search(rate)

    def counts_it(heading: str) -> bool:
        return (
            unit_in(heading) == unit if unit else bool(other and other[1] in all_words_of(heading))
        )

    if table.is_guessed("quantity") and not counts_it(table.heading("quantity")):
        for at in table.unused():
            if counts_it(table.headings[at]) and table.mostly(at, looks_like_number):
                table.places["quantity"] = [at]
                return


@lru_cache(maxsize=256)
def unit_in(text: str) -> str | None:
    words = all_words_of(text)
    return next((unit for unit, said in _UNIT_NAMES.items() if re.search(said, words)), None)


def unit_priced_in(cell: str) -> str | None:
    per = _PER_SOMETHING.search(cell[:200])
    return unit_in(per[0]) if per else None
