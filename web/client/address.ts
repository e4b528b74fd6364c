import { randomId } from "../ui/random-id.ts";
import { readStored, writeStored } from "../ui/stored.ts";

const SCOPE = "scope";

/** See `SCOPE_PREFIX`. Over https there is none, since iOS gives an installed app Safari's cookies but not its storage. */
function scope(): string {
  if (location.protocol !== "http:") return "";
  // Read each time, so that two tabs which each made one end up with the same.
  if (!readStored(SCOPE)) writeStored(SCOPE, `/~${randomId()}`);
  return readStored<string>(SCOPE)?.value ?? "";
}

/** Where this browser reaches a path under `/api`. */
export function apiAddress(path: string): string {
  return scope() + path;
}

export function openSocket(path: string): WebSocket {
  return new WebSocket(location.origin.replace("http", "ws") + apiAddress(path));
}
