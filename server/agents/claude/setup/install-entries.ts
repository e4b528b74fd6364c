import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { isAtLeast } from "../../../platform/programs.ts";
import { shellWord } from "../../../platform/shell-word.ts";
import type { SettingsDocument } from "../settings/document.ts";

/** The first release that can answer a request by hook. */
export const OLDEST_VERSION = "2.0.45";

/** Each event, with the oldest release seen to know it. An unknown one blocks Claude Code's start-up. */
const EVENTS = {
  SessionStart: OLDEST_VERSION,
  SessionEnd: OLDEST_VERSION,
  UserPromptSubmit: OLDEST_VERSION,
  PreToolUse: OLDEST_VERSION,
  PermissionRequest: OLDEST_VERSION,
  PostToolUse: OLDEST_VERSION,
  PostToolUseFailure: "2.0.56",
  PostToolBatch: "2.1.118",
  Notification: OLDEST_VERSION,
  Stop: OLDEST_VERSION,
  StopFailure: "2.1.78",
  Interrupt: "2.1.345",
  SubagentStop: OLDEST_VERSION,
  PreCompact: OLDEST_VERSION,
  PostCompact: "2.1.76",
  Elicitation: "2.1.76",
  ElicitationResult: "2.1.76",
};

/** A request may wait all day. Claude Code's default would end the hook after ten minutes. */
const ASK_TIMEOUT_SECONDS = 86_400;
/** Above the script's own limit for a server that does not answer. */
const EVENT_TIMEOUT_SECONDS = 5;

const MARK = " # pocketdeck";

const Handler = z.looseObject({ command: z.unknown().optional() });
const Hooks = z.record(z.string(), z.array(z.looseObject({ hooks: z.array(Handler).optional() })));
export const HookSettings = z.looseObject({ hooks: Hooks.optional() });

interface Entry {
  event: string;
  group: number;
  index: number;
  handler: z.infer<typeof Handler>;
}

function hooksIn(settings: SettingsDocument): z.infer<typeof Hooks> {
  return (settings.get(["hooks"]) ?? {}) as z.infer<typeof Hooks>;
}

/** pocketdeck's own entries, in the file's order. */
export function entriesIn(settings: SettingsDocument): Entry[] {
  return Object.entries(hooksIn(settings))
    .flatMap(([event, groups]) =>
      groups.flatMap(({ hooks = [] }, group) =>
        hooks.map((handler, index) => ({ event, group, index, handler })),
      ),
    )
    .filter(({ handler }) => typeof handler.command === "string" && handler.command.endsWith(MARK));
}

export function handlerFor(
  event: string,
  script: string,
): { type: string; command: string; timeout: number } {
  const waits = event === "PermissionRequest" || event === "Elicitation";
  const asks = waits || event === "ElicitationResult";
  const quoted = shellWord(script);
  return {
    type: "command",
    command: `sh ${quoted}${asks ? " ask" : ""} 2>/dev/null || true${MARK}`,
    timeout: waits ? ASK_TIMEOUT_SECONDS : EVENT_TIMEOUT_SECONDS,
  };
}

/** With no version to go by: the events that every supported release knows, and those already there. */
export function eventsFor(version: string | undefined, settings: SettingsDocument): string[] {
  const kept = version ? [] : entriesIn(settings).map(({ event }) => event);
  return Object.entries(EVENTS)
    .filter(([event, since]) => isAtLeast(version ?? OLDEST_VERSION, since) || kept.includes(event))
    .map(([event]) => event);
}

/** Leaves one current entry for each of `events`, and no other entry of pocketdeck's. */
export function setEntries(settings: SettingsDocument, events: string[], script: string): void {
  const entries = entriesIn(settings);
  const firstFor = (event: string): Entry | undefined => entries.find((entry) => entry.event === event);
  // From the end, so that a removal moves nothing that is still to be visited.
  for (const { event, group, index } of entries.toReversed()) {
    const path = ["hooks", event, group, "hooks", index];
    const first = firstFor(event);
    if (events.includes(event) && first?.group === group && first.index === index) {
      const current = handlerFor(event, script);
      if (!isDeepStrictEqual({ ...first.handler }, current)) settings.set(path, current);
    } else {
      const alone = hooksIn(settings)[event]?.[group]?.hooks?.length === 1;
      settings.remove(alone ? ["hooks", event, group] : path);
    }
  }
  for (const event of events.filter((event) => !firstFor(event))) {
    const end = hooksIn(settings)[event]?.length ?? 0;
    settings.set(["hooks", event, end], { hooks: [handlerFor(event, script)] });
  }
}
