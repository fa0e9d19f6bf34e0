"""The tools for the user's phones."""

import base64
from dataclasses import asdict
from typing import Annotated

from mcp.types import CallToolResult, ImageContent
from pydantic import Field

from app.mcp import schemas
from app.mcp.server import Server, result, switched_off
from engine.base.errors import SeekpaneError
from engine.core import Engine
from engine.phone.courier import PushOptions
from engine.phone.page_load import LoadState
from engine.phone.phones import NO_PHONES
from engine.phone.targets import link_target, search_target

Device = Annotated[str, Field(description="A phone's id or name from list_phones")]


def add_to(server: Server, seekpane: Engine) -> None:
    @server.offer("Show a search on a phone", schemas.DELIVERY, acts=True)
    async def phone_search(
        device: Device,
        query: str,
        engine: Annotated[str, Field(description="google, ddg, bing or brave")] = "google",
    ) -> CallToolResult:
        """Show a search page in the browser of an attached Android phone. It returns no results,
        only what happened on the phone. Use it when the page should be seen there; to read
        results yourself, use `search`.
        """
        [delivery] = await seekpane.courier.push_named(_named(device), search_target(query, engine))
        failed = not delivery.succeeded
        return result(delivery.message, asdict(delivery), failed=failed)

    @server.offer("Open a link on a phone", schemas.DELIVERY, acts=True)
    async def phone_open(
        device: Device, url: Annotated[str, Field(description="An http or https link")]
    ) -> CallToolResult:
        """Open a link in the browser of an attached Android phone, and wait up to 10 seconds for
        it. `page.state` is loaded, failed, loading or unknown: only loaded shows that it loaded.
        A page that failed is an error.
        """
        options = PushOptions(check=True)
        [delivery] = await seekpane.courier.push_named(_named(device), link_target(url), options)
        failed = not delivery.succeeded or delivery.load_state is LoadState.FAILED
        return result(delivery.full_message, asdict(delivery), failed=failed)

    @server.offer("Take a phone's screenshot", schemas.SCREENSHOT, is_local=True)
    async def phone_screenshot(device: Device) -> CallToolResult:
        """Get a picture of an attached Android phone's screen. It is refused unless the user has
        turned on the setting agents-see-phones.
        """
        if not await server.is_on("agents-see-phones"):
            return switched_off("phone_screenshot", "agents-see-phones")
        if not (phones := await seekpane.courier.choose(_named(device))):
            raise SeekpaneError(seekpane.fleet.phone_list.problem or NO_PHONES)
        png = base64.b64encode(await seekpane.courier.screenshot(phones[0])).decode()
        return CallToolResult(
            content=[ImageContent(type="image", data=png, mime_type="image/png")],
            structured_content={"id": phones[0].id, "name": phones[0].name},
        )

    @server.offer("List the phones", schemas.PHONES, is_local=True)
    async def list_phones() -> CallToolResult:
        """List the attached Android phones and their state. Use it before the other phone tools."""
        phone_list = await seekpane.fleet.everything()
        text = (
            "\n".join(phone.summary for phone in phone_list.phones)
            or phone_list.problem
            or NO_PHONES
        )
        data = {"phones": [phone.as_data() for phone in phone_list.phones]}
        return result(text, data, failed=bool(phone_list.problem) and not phone_list.phones)


def _named(device: str) -> list[str]:
    return [device] if device.strip() else []
