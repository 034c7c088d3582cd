import pytest
from streamlit import user_info

from app.shell import access


@pytest.mark.parametrize(
    ("user", "author"),
    [
        ({}, ""),
        ({"is_logged_in": False, "email": "ana@met.example", "email_verified": True}, ""),
        ({"is_logged_in": True, "email": "ana@met.example", "email_verified": True}, "ana@met.example"),
        ({"is_logged_in": True, "preferred_username": "ana", "sub": "7"}, "ana (7)"),
    ],
)
def test_the_author_is_whoever_signed_in(monkeypatch, user, author):
    monkeypatch.setattr(user_info, "_get_user_info", lambda: user)
    assert access.author() == author
