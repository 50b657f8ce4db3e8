"""A link and a QR code that restore the page and every setting."""

from urllib.parse import urlsplit

import segno
import streamlit as st

from gdviz.ui.server.assets import app_path
from gdviz.workspace.links import full_query
from gdviz.workspace.settings import Settings
from gdviz.workspace.sources import PRIVATE

LONGEST_QR = 2000  # Characters. A code cannot hold many more.


def offer_link(page: str, settings: Settings) -> None:
    # Only the host is taken from Streamlit, which mistakes /mini-batch for /batch under a prefix.
    address = urlsplit(st.context.url or "")
    link = address._replace(path=app_path(page), query=full_query(settings)).geturl()
    with st.container(width=440, gap="xsmall"):
        if settings.data in PRIVATE:
            st.warning(
                "The link does not carry your data, only its column names. Send the file too."
            )
        st.code(link, language=None)
        if address.hostname in ("localhost", "127.0.0.1", "::1"):
            st.caption(
                "This address works only on this computer. For a room, start gdviz with "
                "`--host 0.0.0.0` and open it by the computer's network address."
            )
        if len(link) <= LONGEST_QR:
            code = segno.make(link, error="L", boost_error=False).png_data_uri(scale=6)
            st.html(f'<img class="gd-qr" src="{code}" alt="QR code of the link">')
