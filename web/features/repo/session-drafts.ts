import { readStored, writeStored } from "../../ui/stored.ts";
import { type Edit, keepEdit } from "./edits.ts";

const BY_SESSION = /^draft:(file|commit|ticks|comments|pr|viewed|base|discarded):(\w+)(?::(.*))?$/s;

/** Earlier releases kept what was typed under the session's id. This moves it to the session's working tree. */
export function moveSessionDrafts(sessionId: string, root: string): void {
  for (const key of Object.keys(localStorage)) {
    const [, name, owner, path] = BY_SESSION.exec(key) ?? [];
    if (owner !== sessionId) continue;
    const value = readStored<Edit>(key)?.value ?? null;
    writeStored(key, null);
    if (path) keepEdit({ root, path }, value);
    else writeStored(`draft:${name}:${root}`, value);
  }
}
