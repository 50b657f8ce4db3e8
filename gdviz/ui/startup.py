"""What the server does once, before its first visitor."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from starlette.formparsers import MultiPartParser
from streamlit import net_util

from gdviz.data.limits import MOST_BYTES
from gdviz.ui.library import library


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    # Starlette would pass any upload over 1 MB through a file on disk.
    MultiPartParser.spool_max_size = 2 * MOST_BYTES
    # Streamlit would ask an outside service for this, to vet a request from another site.
    net_util.get_external_ip = lambda: None  # type: ignore[assignment]
    for problem in library().broken:
        print(problem, flush=True)
    yield
