// Loaded into the server by `openTrace`. Writes the steps of server/platform/trace.ts, by the real clock.
import { subscribe } from "node:diagnostics_channel";
import { openSync, writeSync } from "node:fs";

const file = openSync(new URL(import.meta.url).searchParams.get("file"), "a");
const LEFT_OUT = new Set(["call", "detail", "options", "text", "someoneAtDesk", "key", "deviceId"]);

function shorten(key, value) {
  if (key === "request") return value.id;
  if (key === "dialog") return value?.fingerprint;
  return LEFT_OUT.has(key) ? undefined : value;
}

const lastOf = new Map();
subscribe("pocketdeck", ({ sessionId, what, detail }) => {
  const line = `${sessionId} server ${what} ${JSON.stringify(detail, shorten)}`;
  // Most checks of a session find what the one before found.
  if (lastOf.get(sessionId) === line) return;
  lastOf.set(sessionId, line);
  writeSync(file, `${Math.round(performance.timeOrigin + performance.now())} ${line}\n`);
});
