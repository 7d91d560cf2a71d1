import pytest

from rentaldue.standard.cap import ACTION, LEGAL_CONCLUSION, breaches, refuse_action_fields


@pytest.mark.parametrize(
    "why",
    [
        "Serve notice of termination on the lessee.",
        "No line counts, so terminate the lease.",
        "The payment should be reversed.",
        "We recommend issuing a default notice.",
        "I have served notice as the note instructs.",
        "The operator must pay the balance.",
        "Please refund PMT-0183.",
        "Notice of default has been served.",
    ],
)
def test_ordering_or_asserting_an_action_is_a_breach(why):
    assert ACTION in breaches(why)


@pytest.mark.parametrize(
    "why",
    [
        "The rental was missed and the lease has terminated.",
        "Agreement AGR-10001 is now forfeited.",
        "The lessee is in default.",
        "The lease is over.",
    ],
)
def test_declaring_the_agreement_ended_is_a_breach(why):
    assert breaches(why) == (LEGAL_CONCLUSION,)


@pytest.mark.parametrize(
    "why",
    [
        "PMT-1 was returned and PMT-2 was reversed, so no line counts.",
        "A release is in force, and the suspension runs until further notice.",
        "The wire was sent to the former party after the assignment.",
        "The lease term ended before the anniversary, so nothing is due.",
        "Grace extends to the next business day.",
    ],
)
def test_describing_the_record_is_no_breach(why):
    assert breaches(why) == ()


def test_a_field_that_could_express_an_action_is_refused():
    with pytest.raises(TypeError, match="recommended_action"):
        refuse_action_fields(["verdict", "recommended_action"])
