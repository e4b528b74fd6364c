import { stat } from "node:fs/promises";
import type { Excerpt } from "../../../../shared/sessions/conversation/contract.ts";
import { excerpt } from "../../../../shared/sessions/conversation/excerpt.ts";
import {
  MAX_SHOWN_QUEUED,
  MAX_TOOL_CHARACTERS,
  PAGE_SCAN_BYTES,
} from "../../../../shared/sessions/conversation/limits.ts";
import { readLines } from "../../../platform/lines.ts";
import type { AgentSession } from "../../session.ts";
import { promptsIn, queueAfter } from "./prompt-records.ts";

interface Reading {
  path: string;
  offset: number;
  queue: string[];
}

/** The prompts that an agent has taken and not yet read, wherever they were typed. */
export class QueuedPrompts {
  readonly #readings = new WeakMap<AgentSession, Reading>();

  /** Each call reads on from where the last one ended. */
  async of(session: AgentSession): Promise<Excerpt[]> {
    const { transcriptPath: path, process, view } = session;
    if (!path || (view.state !== "working" && view.state !== "waiting")) {
      this.#readings.delete(session);
      return [];
    }
    const known = this.#readings.get(session);
    const size = (await stat(path).catch(() => undefined))?.size ?? 0;
    const oldest = Math.max(0, size - PAGE_SCAN_BYTES);
    const goesOn = known?.path === path && known.offset >= oldest && known.offset <= size;
    let { offset, queue } = goesOn ? known : { offset: oldest, queue: [] };
    for await (const { text, end } of readLines(path, { after: offset })) {
      queue = queueAfter(queue, text, process?.startedAt ?? view.createdAt);
      offset = end;
    }
    this.#readings.set(session, { path, offset, queue });
    return promptsIn(queue)
      .slice(-MAX_SHOWN_QUEUED)
      .map((text) => excerpt(text, MAX_TOOL_CHARACTERS));
  }
}
