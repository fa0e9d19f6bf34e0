<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>app.seekpane.Seekpane</id>
  <name>Seekpane</name>
  <summary>Search the web with no account</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <description>
    <p>
      Seekpane asks DuckDuckGo, Tavily, SearXNG, Wikipedia and others, falls back when one is
      blocked, and tells a bot check from an empty result. An inspector shows each raw reply.
    </p>
    <p>It can open a search or a link on attached Android phones, and reports what happened on each.</p>
  </description>
  <launchable type="desktop-id">app.seekpane.Seekpane.desktop</launchable>
  <provides>
    <binary>seekpane</binary>
  </provides>
  <releases>
    <release version="0.3.0" date="2026-12-29"/>
    <release version="0.2.0" date="2026-12-27"/>
    <release version="0.1.0" date="2026-12-26"/>
  </releases>
  <content_rating type="oars-1.1"/>
</component>
