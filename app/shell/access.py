"""The gate in front of every page, and who has passed it."""

import streamlit as st

from forecasting.api import sign_in

from .messages import plain


def _signed_in() -> bool:
    return bool(st.user.get("is_logged_in"))


def author() -> str:
    """The signed-in person's label, or "" without sign-in."""
    return sign_in.label(st.user.to_dict()) if _signed_in() else ""


def _show_refusal(claims: sign_in.Claims) -> None:
    refusal = f"{sign_in.label(claims)} may not use this Cyclocast."
    if sign_in.verified_address(claims):
        st.error(plain(f"{refusal} Ask its administrator to add you."))
    else:
        st.error(plain(f"{refusal} Your provider gave no verified address. Ask the administrator to add this id:"))
        # The administrator may have no other way to learn it.
        st.code(claims.get("sub"), language=None)
    st.button("Sign out", on_click=st.logout)


def admitted() -> bool:
    """Whether the visitor may see the desk. If not, this shows them the way in or the reason."""
    if (settings := sign_in.settings()) is None:
        return True
    if not _signed_in():
        st.title("Cyclocast")
        st.button("Sign in", type="primary", on_click=st.login)
        return False
    claims = st.user.to_dict()
    if not sign_in.admits(settings, claims):
        _show_refusal(claims)
        return False
    return True


def offer_sign_out() -> None:
    if _signed_in():
        st.button("Sign out", on_click=st.logout, type="tertiary")
