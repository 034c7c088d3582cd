import pytest

from forecasting.api import sign_in
from forecasting.api.sign_in import SignIn
from forecasting.support.errors import InputError

ANA, TENANT = "ana@met.example", "0a1b2c3d-0000-4000-8000-00000000000a"
OFFICE = SignIn("", address_patterns=("*@Met.example",), subjects=("Subject-1",), tenants=(TENANT.upper(),))
AUTH = """
[auth]
redirect_uri = "https://desk.example/oauth2callback"
cookie_secret = "x"
client_id = "x"
client_secret = "x"
server_metadata_url = "x"
"""


def settings(home, text):
    home.mkdir()
    sign_in.path().write_text(text)
    return sign_in.settings()


@pytest.mark.parametrize(
    "claims",
    [
        {"email": ANA, "email_verified": True},
        {"email": ANA.upper(), "email_verified": "true"},
        {"sub": "Subject-1"},
        {"sub": "2", "tid": TENANT, "preferred_username": "ana"},
    ],
)
def test_a_verified_address_a_subject_or_a_tenant_admits(claims):
    assert sign_in.admits(OFFICE, claims)


@pytest.mark.parametrize(
    "claims",
    [
        {},
        {"email": ANA},
        *({"email": ANA, "email_verified": value} for value in (False, "false", "False", "", None, 1, ["true"])),
        {"preferred_username": ANA},
        {"preferred_username": ANA, "email_verified": True},
        {"email": [ANA], "email_verified": True},
        {"email": f"{ANA}.elsewhere.example", "email_verified": True},
        {"sub": "subject-1"},
        {"sub": ANA, "preferred_username": "Subject-1"},
        {"sub": TENANT, "tid": "another", "email": ANA},
    ],
)
def test_nothing_else_admits(claims):
    assert not sign_in.admits(OFFICE, claims)


def test_a_wildcard_admits_only_verified_addresses():
    wildcards = SignIn("", address_patterns=("*",), subjects=("*",), tenants=("*",))
    assert not sign_in.admits(wildcards, {"email": ANA, "sub": "2", "tid": TENANT})


@pytest.mark.parametrize(
    ("claims", "label"),
    [
        ({"email": ANA, "email_verified": True, "preferred_username": "ana"}, ANA),
        ({"email": ANA}, f"{ANA} (7)"),
        ({"email": ANA, "preferred_username": "eve"}, "eve (7)"),
        ({}, "7"),
    ],
)
def test_only_a_verified_address_names_an_author_without_the_id(claims, label):
    assert sign_in.label(claims | {"sub": "7"}) == label


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (f"allowed_users = ['{ANA}']", SignIn("desk.example", address_patterns=(ANA,))),
        ("allowed_subjects = ['7']", SignIn("desk.example", subjects=("7",))),
        (f"allowed_tenants = ['{TENANT}']", SignIn("desk.example", tenants=(TENANT,))),
    ],
)
def test_any_one_list_is_enough(home, line, expected):
    assert settings(home, line + AUTH) == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("allowed_users = []" + AUTH, "who may sign in"),
        (AUTH + "allowed_subjects = ['7']", r"above \[auth\]"),
        ("allowed_subjects = '7'" + AUTH, "allowed_subjects must be a list"),
        ("allowed_subjects = [7]" + AUTH, "quoted"),
        ("allowed_tenants = ['']" + AUTH, "empty"),
        ("allowed_tenants = ['9188040D-6C67-4C5B-B112-36A304B66DAD']" + AUTH, "every personal Microsoft account"),
    ],
)
def test_an_unsafe_or_mistyped_list_is_an_error(home, text, cause):
    with pytest.raises(InputError, match=cause):
        settings(home, text)
