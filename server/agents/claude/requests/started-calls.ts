import { MAX_PENDING_PER_SESSION } from "../../../../shared/inbox/limits.ts";
import type { ToolCall } from "../calls/tools.ts";
import { callSignature } from "../calls/tools.ts";
import type { HookEvent } from "../hooks/events.ts";

interface Started {
  callId: string | null;
  call: ToolCall;
  subagentId: string | null;
  at: number;
}

/** A session's calls that have begun and not been asked about. Only their start carries their id. */
export class StartedCalls {
  #calls: Started[] = [];

  get any(): boolean {
    return this.#calls.length > 0;
  }

  note({ happening, subagent }: HookEvent, now: number): void {
    const subagentId = subagent?.id ?? null;
    switch (happening.type) {
      case "tool-started":
        this.#calls.push({ callId: happening.callId, call: happening.call, subagentId, at: now });
        this.#calls = this.#calls.slice(-MAX_PENDING_PER_SESSION);
        break;
      case "tool-ran":
        this.#calls = this.#calls.filter(({ callId }) => callId !== happening.callId);
        break;
      case "batch-ended":
      case "stopped":
      case "failed":
      case "interrupted":
      case "subagent-stopped":
        this.#calls = this.#calls.filter((started) => started.subagentId !== subagentId);
        break;
    }
  }

  take(call: ToolCall, subagentId: string | null): Started | undefined {
    const signature = callSignature(call);
    const match = this.#calls.find(
      (one) => one.subagentId === subagentId && callSignature(one.call) === signature,
    );
    this.#calls = this.#calls.filter((one) => one !== match);
    return match;
  }
}
