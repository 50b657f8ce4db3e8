"""What the server does once, before its first visitor."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from starlette.formparsers import MultiPartParser

from gdviz.data.limits import MOST_BYTES
from gdviz.ui.library import library


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    # Starlette would pass any upload over 1 MB through a file on disk.
    MultiPartParser.spool_max_size = 2 * MOST_BYTES
    for problem in library().broken:
        print(problem, flush=True)
    yield
