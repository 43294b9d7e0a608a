"""What a page can ask of the host."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import cast

from aiohttp import web
from pydantic import TypeAdapter
from pydantic_core import to_json

from tablecam.bulletin.page import bulletin
from tablecam.errors import TablecamError
from tablecam.flow.acts import Malformed, NotTheirs, Request, Stale
from tablecam.grammar import sentence
from tablecam.record.store import Store
from tablecam.validation import checked
from tablecam_app.web import guards, limits
from tablecam_app.web.assets import asset
from tablecam_app.web.invitation import Place
from tablecam_app.web.lobby import Lobby
from tablecam_app.web.phone import KEY, Phone, id_of
from tablecam_app.web.pictures import Kind, Pictures, answer_to
from tablecam_app.web.streams import stream

_STATUSES: dict[type, int] = {Malformed: 400, NotTheirs: 403, Stale: 409}
_PLACE = TypeAdapter[Place | None](Place | None)


def _json(value: object) -> web.Response:
    return web.Response(body=to_json(value), content_type="application/json")


def _id(request: web.Request) -> str:
    if not KEY.fullmatch(key := request.query.get("key", "")):
        raise Malformed("the request names no phone")
    return id_of(key)


class Routes:
    """`open_tls` starts serving under the certificate, and gives the port."""

    def __init__(
        self, lobby: Lobby, pictures: Pictures, store: Store, host: str, open_tls: Callable[[], Awaitable[int]]
    ) -> None:
        self._lobby, self._pictures, self._store, self._host, self._open_tls = lobby, pictures, store, host, open_tls
        self._everyone = guards.Rate(limits.REQUESTS_PER_S)

    def application(self) -> web.Application:
        @web.middleware
        async def guard(request: web.Request, handler: guards.Handler) -> web.StreamResponse:
            guards.admit(request, self._lobby.invitation.secret, self._host)
            await self._everyone.count()
            try:
                return await handler(request)
            except TablecamError as error:
                return web.Response(status=_STATUSES.get(type(error), 422), text=sentence(error))

        application = web.Application(middlewares=[guard])
        application.on_response_prepare.append(guards.add_headers)
        application.add_routes(
            [
                web.get("/{secret}", self._add_slash),
                web.get("/{secret}/", asset),
                web.get("/{secret}/static/{name}", asset),
                web.get("/{secret}/events", self._events, allow_head=False),
                web.get("/{secret}/table.jpg", self._table),
                web.get("/{secret}/bulletin", self._bulletin),
                web.post("/{secret}/beat", self._beat),
                web.post("/{secret}/place", self._place),
                web.post("/{secret}/remove/{id}", self._remove),
                web.post("/{secret}/act", self._act),
                web.post("/{secret}/tls", self._tls),
                web.post("/{secret}/{kind:frame|held|photo}", self._picture),
            ]
        )
        return application

    async def _phone(self, request: web.Request) -> Phone:
        """The phone that is asking. It must have listened first."""
        if (phone := self._lobby.phones.get(_id(request))) is None:
            raise NotTheirs("this phone has not joined")
        await phone.messages.count()
        phone.heard_s = time.monotonic()
        return phone

    async def _add_slash(self, request: web.Request) -> web.Response:
        raise web.HTTPFound(f"/{self._lobby.invitation.secret}/")

    async def _events(self, request: web.Request) -> web.StreamResponse:
        return await stream(request, self._lobby, self._pictures, _id(request))

    async def _beat(self, request: web.Request) -> web.Response:
        await self._phone(request)
        return _json(None)

    async def _place(self, request: web.Request) -> web.Response:
        phone, body = await self._phone(request), await guards.body_of(request, limits.MOST_MESSAGE_BYTES)
        with checked("the place"):
            place = _PLACE.validate_json(body)
        if place != phone.place:
            self._lobby.take(phone, place)
        return _json(None)

    async def _remove(self, request: web.Request) -> web.Response:
        self._lobby.remove(request.match_info["id"], by=await self._phone(request))
        return _json(None)

    async def _act(self, request: web.Request) -> web.Response:
        """Who acts is the phone's place, and nothing that the request says."""
        phone, body = await self._phone(request), await guards.body_of(request, limits.MOST_MESSAGE_BYTES)
        if phone.client is None:
            raise NotTheirs("this phone has no place in a game")
        try:
            return _json({"zoom_in": phone.client.send(Request.parse(body))})
        finally:
            phone.wake()

    async def _tls(self, request: web.Request) -> web.Response:
        await self._phone(request)
        return _json({"port": await self._open_tls()})

    async def _picture(self, request: web.Request) -> web.Response:
        phone, kind = await self._phone(request), cast(Kind, request.match_info["kind"])
        if phone.place is None or phone.place.role == "watcher":
            raise NotTheirs("only a camera, a seat or a table screen can send pictures")
        await (phone.frames if kind == "frame" else phone.photos).count()
        if phone.sending.locked():
            raise web.HTTPTooManyRequests(text="The last picture is still being read.")
        async with phone.sending:
            file = await guards.body_of(
                request, limits.MOST_PHOTO_BYTES if kind == "photo" else limits.MOST_FRAME_BYTES
            )
            sight = await self._pictures.read(file, kind, phone.id)
        return _json(await asyncio.to_thread(answer_to, sight, self._lobby.flow, "marks" in request.query))

    async def _table(self, _: web.Request) -> web.Response:
        return web.Response(body=await self._pictures.of_table(), content_type="image/jpeg")

    async def _bulletin(self, request: web.Request) -> web.Response:
        """The page states its own policy for its script and style."""
        await (await self._phone(request)).photos.count()
        if self._lobby.flow is None:
            raise TablecamError("no game is open")
        page = await asyncio.to_thread(bulletin, self._store, self._lobby.flow.referee.number)
        headers = {"Content-Security-Policy": "sandbox allow-scripts; frame-ancestors 'none'"}
        return web.Response(text=page, content_type="text/html", headers=headers)
