import { createReadStream } from "node:fs";
import { createInterface } from "node:readline";
import { z } from "zod";
import type { AgentChoices } from "../../../../shared/sessions/contract.ts";
import { parseJson } from "../../../platform/json.ts";

const ModeRecord = z.object({ type: z.literal("permission-mode"), permissionMode: z.string() });
const CommandRecord = z.object({
  type: z.literal("user"),
  timestamp: z.string(),
  message: z.object({ content: z.string() }),
});

const TYPED_MODEL = /^<command-name>\/model<.*<command-args>\s*(\S*?)\s*<\/command-args>/s;
const MODEL_SET = /^<local-command-stdout>Set model to \W*([A-Z][a-z]+)(?: (\d[\d.]*))?/;

/** The picker's choice is recorded only as it is shown, such as "Opus 5.6 (1M context)". */
function modelNamed(text: string): string | undefined {
  const [, family, version] = MODEL_SET.exec(text) ?? [];
  const name = version ? `claude-${family}-${version.replaceAll(".", "-")}` : family;
  return name && name.toLowerCase() + (version && text.includes("1M context") ? "[1m]" : "");
}

/**
 * The mode that a conversation was left in, which Claude Code writes as it exits, and any model
 * chosen with /model after `since`. By itself, `--resume` goes back to the last reply's model.
 */
export async function lastChoices(
  transcript: string,
  since: number,
): Promise<Pick<AgentChoices, "model" | "mode">> {
  const choices: Pick<AgentChoices, "model" | "mode"> = {};
  let typed: string | undefined;
  for await (const line of createInterface(createReadStream(transcript))) {
    if (line.includes('"permission-mode"'))
      choices.mode = parseJson(line, ModeRecord)?.permissionMode ?? choices.mode;
    const record = /<command-name>\/model<|Set model to/.test(line) && parseJson(line, CommandRecord);
    if (!record || Date.parse(record.timestamp) < since) continue;
    const text = record.message.content;
    if (text.startsWith("<local-command-stdout>Set model to")) choices.model = typed || modelNamed(text);
    typed = TYPED_MODEL.exec(text)?.[1];
  }
  return choices;
}
