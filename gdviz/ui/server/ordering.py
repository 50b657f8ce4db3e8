"""Making sure that no action is overtaken by the next.

A tap on a link, with a value still being typed, sends two requests at once, in either order.
Streamlit would drop the first for the second, and the value with it.
"""

import asyncio
from contextlib import suppress

from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

PATIENCE = 2  # Seconds. A request for a part of the page that has gone is never answered.
# Streamlit sends these only once it has called the widgets' callbacks.
AFTER_CALLBACKS = ("navigation", "delta", "script_finished")


class ActionsInOrder:
    """Holds a tab's next request back until the last one has been acted on."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "websocket":
            return await self.app(scope, receive, send)
        started, acted = asyncio.Event(), asyncio.Event()
        acted.set()

        async def receive_in_turn() -> Message:
            message = await receive()
            if BackMsg.FromString(message.get("bytes") or b"").HasField("rerun_script"):
                with suppress(TimeoutError):
                    await asyncio.wait_for(acted.wait(), PATIENCE)
                started.clear()
                acted.clear()
            return message

        async def send_and_watch(message: Message) -> None:
            if not acted.is_set():
                kind = ForwardMsg.FromString(message.get("bytes") or b"").WhichOneof("type")
                if kind == "new_session":  # What comes before this is from an earlier request.
                    started.set()
                elif started.is_set() and kind in AFTER_CALLBACKS:
                    acted.set()
            await send(message)

        return await self.app(scope, receive_in_turn, send_and_watch)
