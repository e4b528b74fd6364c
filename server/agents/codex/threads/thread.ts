import { Queue } from "../../../platform/queue.ts";
import type { Settings, ThreadInfo, ThreadStatus, TurnItem } from "./protocol.ts";

/** What has been heard of a turn while it runs. */
export interface TurnUnderWay {
  id: string;
  /** It began before we subscribed, so some of its calls were not heard. */
  joinedLate: boolean;
  callIds: Set<string>;
  promptId?: string;
  reply?: string;
  plan?: string;
}

/** A conversation that the app server has loaded, as one connection knows it. */
export class Thread {
  readonly id: string;
  /** Its news is applied in the order that it came, though listing a session takes a while. */
  readonly queue = new Queue();
  /** Undefined until it has been read. */
  info: ThreadInfo | undefined;
  status: ThreadStatus | undefined;
  /** For a side chat, the thread beside which its terminal shows it. */
  sideOf: string | undefined;
  /** When it began to wait for a person, by `steadyNow`. */
  waitingSince: number | undefined;
  /** Known once it has been subscribed to. */
  settings: Settings | undefined;
  /** `dropped`: its session is over, though Codex keeps the thread loaded. A new turn lists it again. */
  listing: "new" | "listed" | "dropped" = "new";
  /** When a person was last heard to turn to it: to start, resume or prompt it. */
  openedAt: number | undefined;
  /** When it was last resumed from here, by `steadyNow`. */
  resumedAt = -Infinity;
  /** Only a subscriber hears of its turns and gets its requests. */
  subscribed = false;
  /** Whether a turn began while it was not subscribed to. */
  missedTurn = false;
  /** For one that was loaded before the connection: a turn that ended after this time is still news. */
  unheardSince: number | undefined;
  turn: TurnUnderWay | undefined;
  endedTurnId: string | undefined;
  /** The calls under way, by id. */
  readonly calls = new Map<string, TurnItem>();

  constructor(id: string) {
    this.id = id;
  }

  get isActive(): boolean {
    return this.status?.type === "active";
  }

  get parentId(): string | undefined {
    return this.info?.parentThreadId ?? this.sideOf;
  }

  /** Not one that Codex runs for itself, as for a title, nor any other that is never saved. */
  get isFollowed(): boolean {
    const { info } = this;
    if (!info || info.ephemeral) return false;
    return Boolean(this.parentId) || !(info.source instanceof Object && "subAgent" in info.source);
  }

  /** What to call it, if it is a subagent or a side chat. */
  get subagentName(): string | null {
    if (this.sideOf) return "Side chat";
    return this.parentId ? (this.info?.agentRole ?? this.info?.agentNickname ?? "Subagent") : null;
  }
}
