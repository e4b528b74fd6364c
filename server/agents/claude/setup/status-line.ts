import { z } from "zod";
import type { Usage } from "../../../../shared/sessions/conversation/contract.ts";
import { SOCKET_NAME } from "../../../platform/home.ts";
import { parseJson } from "../../../platform/json.ts";
import { shellWord } from "../../../platform/shell-word.ts";
import { editSettings, readSettings } from "../settings/file.ts";

const STATUS_LINE = ["statusLine"];
const COMMAND = [...STATUS_LINE, "command"];
const Shape = z.looseObject({ statusLine: z.looseObject({ command: z.string() }).optional() });

const OWN_LINES = /^pocketdeck_input=\$\(cat\)\n.*?\nPOCKETDECK\n/s;

const Input = z.object({
  session_id: z.string(),
  cost: z.object({ total_cost_usd: z.number() }),
  context_window: z.object({ context_window_size: z.number().positive() }).optional().catch(undefined),
});

/** Sends a copy of the input off in the background, and hands the input on to the user's own command. */
function ownLines(home: string): string {
  const curl = `curl -q --silent --noproxy '*' --max-time 2 --unix-socket ${SOCKET_NAME} --data-binary @-`;
  const send = `printf %s "$pocketdeck_input" | ${curl} http://localhost/local/status-line`;
  return `pocketdeck_input=$(cat)
(cd ${shellWord(home)} && ${send} &) >/dev/null 2>&1
exec <<POCKETDECK
$pocketdeck_input
POCKETDECK
`;
}

export function readsStatusLine(account?: string): boolean {
  return OWN_LINES.test(String(readSettings(Shape, account).get(COMMAND)));
}

/** Puts pocketdeck's lines before the user's status line command, or takes them out. Says whether that changed it. */
export function setStatusLine(home: string, wanted: boolean, account?: string): boolean {
  return editSettings(
    home,
    Shape,
    (settings) => {
      const before = settings.get(COMMAND) as string | undefined;
      const after = (wanted ? ownLines(home) : "") + (before ?? "").replace(OWN_LINES, "");
      if (after === (before ?? "")) return;
      if (before === undefined) settings.set(STATUS_LINE, { type: "command", command: after });
      else if (after) settings.set(COMMAND, after);
      else settings.remove(STATUS_LINE);
    },
    account,
  );
}

export function parseStatusLine(body: string): (Usage & { conversationId: string }) | undefined {
  const input = parseJson(body, Input);
  return (
    input && {
      conversationId: input.session_id,
      costUsd: input.cost.total_cost_usd,
      contextLimit: input.context_window?.context_window_size ?? null,
    }
  );
}
