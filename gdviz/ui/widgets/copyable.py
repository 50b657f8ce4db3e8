"""Text to take away, wherever the app is served."""

import html

import streamlit as st

from gdviz.ui.session import browser_address

THIS_COMPUTER = ("localhost", "127.0.0.1", "::1")


def show_copyable(text: str, language: str | None = None) -> None:
    """Browsers give a Copy button the clipboard only over https, or on their own computer."""
    address = browser_address()
    if address.scheme == "https" or address.hostname in THIS_COMPUTER:
        st.code(text, language)
    else:
        st.html(f'<pre class="gd-copyable"><code>{html.escape(text)}</code></pre>')
        st.caption("One click selects it all. Then copy it with Ctrl+C, ⌘C or a long press.")
