from tests.support.services import Reply, as_json


async def test_a_thumbnail_comes_from_a_server_that_refuses_a_picture_only_accept(
    search, services, engine
):
    row = {"foreign_landing_url": "https://a.example/", "thumbnail": f"{services.url}/thumb"}
    services.serve("openverse", as_json({"results": [row]}))
    services.serve(
        "thumb", lambda seen: Reply(b"PICTURE", 200 if "*/*" in seen.headers["Accept"] else 406)
    )
    outcome = await search("mill", "openverse")
    assert await engine.thumbnails.fetch(outcome.results[0], outcome) == b"PICTURE"
