import { basename } from "node:path";
import { oneLine } from "../../../../shared/platform/visible-text.ts";
import { MAX_TITLE_CHARACTERS } from "../../../../shared/sessions/limits.ts";
import type { FileUpdate, TurnItem } from "./protocol.ts";
import { scriptOf } from "./shell-line.ts";

export const title = (text: string): string => oneLine(text, MAX_TITLE_CHARACTERS);

export const patchTitle = (changes: FileUpdate[]): string =>
  title(`Edit: ${changes.map(({ path }) => basename(path)).join(", ")}`);

/** In the words that rules use, such as "Bash: npm test". Undefined for an item that is no call. */
export function callTitle({ type, command, changes, server, tool, query }: TurnItem): string | undefined {
  if (type === "commandExecution") return title(`Bash: ${scriptOf(command ?? "")}`);
  if (type === "fileChange") return patchTitle(changes ?? []);
  if (type === "webSearch") return title(query ? `WebSearch: ${query}` : "WebSearch");
  return tool && title(server ? `${server} · ${tool}` : tool);
}
