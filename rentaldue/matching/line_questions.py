"""The questions that a payment raises. Each is keyed by what it is about, so one answer lasts."""

from collections.abc import Sequence

from rentaldue.matching.claims import Claim
from rentaldue.matching.links import memo_rule, payee_rule, text_of
from rentaldue.matching.outlays import COUNTS, VOID, describe, sentence
from rentaldue.standard.money import format_cents
from rentaldue.standard.payment import Payment
from rentaldue.standard.questions import Choice, Question, key_for, quoted
from rentaldue.standard.vocabulary import Flag

NO_DUE = "none"
LATE, EARLY = "late", "early"
MOST_CHOICES = 12


def line_key(payment: Payment) -> str:
    return key_for("line", payment.id)


def about_line(payment: Payment, why: str, claims: Sequence[Claim], flag: Flag) -> Question:
    """Which due it is for. The id of a choice is the row's."""
    nearest = sorted(claims, key=lambda claim: abs(claim.due.date - payment.date))[:MOST_CHOICES]
    choices = [Choice(claim.id, _due_text(claim)) for claim in nearest]
    agreements = dict.fromkeys(claim.agreement.id for claim in nearest)
    if len(agreements) > 1 and text_of(payment):
        rule = memo_rule(payment)
        choices += [
            Choice(f"always-{one}", f"{one}, like every such memo", rule=rule, value=one)
            for one in agreements
        ]
    return Question(
        line_key(payment),
        f"{sentence(describe(payment))} {why}. What was it for?",
        (*choices, Choice(NO_DUE, "None of these")),
        flag,
        payment.source,
    )


def about_payee(payment: Payment, owners: Sequence[str]) -> Question:
    spelling = payment.payee or text_of(payment)
    subject = payment.payee or memo_rule(payment)
    if payment.vendor:
        spelling, subject = f"{spelling} ({payment.vendor})", f"{subject} {payment.vendor}"
    each = [Choice(str(number), f"Yes: {name}") for number, name in enumerate(owners, 1)]
    yes = [*each, Choice(COUNTS.id, "Yes: all of them")] if len(owners) > 1 else [COUNTS]
    return Question(
        key_for("payee", subject, *owners),
        f"Payments go to {quoted(spelling)}. Does money sent there pay {' or '.join(owners)}?",
        (*yes, VOID),
        place=payment.source,
    )


def about_no_payee(payment: Payment) -> Question:
    return Question(
        key_for("payee"),
        f"Some payments name an agreement but no payee, such as {describe(payment)}. "
        "Did all such payments go to the agreement's owner?",
        (COUNTS, VOID),
        place=payment.source,
    )


def about_stray(payment: Payment, agreement_id: str, owner: str) -> Question:
    """A payee whom the register does not know was paid the very sum that a due lacks."""
    yes = Choice(
        COUNTS.id,
        f"Yes: {payment.payee} is paid for {owner}" if payment.payee else COUNTS.text,
        rule=payee_rule(payment),
        value=agreement_id,
    )
    return Question(
        key_for("stray", payment.payee or payment.id, agreement_id),
        f"{sentence(describe(payment))} is the very sum that {agreement_id} lacks, and counts "
        f"for nothing else. Was it {owner}'s rent?",
        (yes, VOID),
        Flag.NEAR_MISS,
        payment.source,
    )


def about_memo(payment: Payment, agreements: Sequence[str]) -> Question:
    rule = memo_rule(payment)
    yes = [Choice(one, f"It means {one}", rule=rule, value=one) for one in agreements]
    return Question(
        key_for("land", rule),
        f"The memo {quoted(text_of(payment))}, on a payment to {payment.payee or 'this owner'}, "
        "names land or a number that the register does not tie to an agreement. Which is meant?",
        (*yes[:MOST_CHOICES], Choice(VOID.id, "None of these")),
        place=payment.source,
    )


def about_strange_id(payment: Payment, stranger: str) -> Question:
    return Question(
        key_for("number", stranger, payment.payee),
        f"{sentence(describe(payment))} names {stranger.upper()}, which is not in the register. "
        "Does such a payment count toward this payee's rent here?",
        (COUNTS, VOID),
        Flag.CONFLICTING_REFERENCE,
        payment.source,
    )


def about_mixture(payment: Payment) -> Question:
    return Question(
        key_for("payment", payment.id, "mixed"),
        f"{sentence(describe(payment))} is for rent and something else, and does not say how much "
        "is rent. If only a part is, correct the row. Does it count toward the rent?",
        (COUNTS, VOID),
        place=payment.source,
    )


def about_purpose(payment: Payment) -> Question:
    return Question(
        key_for("purpose", memo_rule(payment)),
        f"{sentence(describe(payment))} may not be rent"
        + (f": it is entered as {quoted('; '.join(payment.purpose))}" if payment.purpose else "")
        + ". Are payments to this payee with these words rent?",
        (Choice(COUNTS.id, "Yes: they are rent"), Choice(VOID.id, "No: they are something else")),
        place=payment.source,
    )


def about_deduction(payment: Payment, is_tax: bool) -> Question:
    what = "tax, and not how much" if is_tax else "something taken off or added"
    return Question(
        key_for("deduction", memo_rule(payment)),
        f"{sentence(describe(payment))} is not the sum due, and its memo speaks of {what}. If the "
        "difference was allowed, correct what is due on that row. Does it count as it stands?",
        (COUNTS, VOID),
        place=payment.source,
    )


def about_currency(payment: Payment, currency: str) -> Question:
    return Question(
        key_for("currency", payment.currency, currency),
        f"{sentence(describe(payment))} is in {payment.currency}, and the rent is in {currency}. "
        "Nothing is ever converted. Are the two the same money?",
        (Choice(COUNTS.id, "Yes: count such payments at face value"), VOID),
        Flag.OTHER_CURRENCY,
        payment.source,
    )


def about_habit(payment: Payment, before: Claim, after: Claim) -> Question:
    return Question(
        key_for("habit", before.agreement.id, before.owner.name),
        f"Payments under {before.agreement.id} fall between two due dates and name no period, "
        f"such as {describe(payment)}. Which due is such a payment for?",
        (
            Choice(LATE, f"The one before it, here {before.due.date}"),
            Choice(EARLY, f"The one after it, here {after.due.date}"),
        ),
        place=payment.source,
    )


def _due_text(claim: Claim) -> str:
    amount = format_cents(claim.due.cents, claim.agreement.currency)
    return f"{claim.agreement.id}: {amount} due to {claim.owner.name} on {claim.due.date}"
