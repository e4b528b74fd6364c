import type { Item } from "../../shared/inbox/contract.ts";

export type Decision = "allow" | "deny";

/** One request, as its agent knows it to have gone. */
export interface Asked {
  name: string;
  sessionId: string;
  command: string;
  /** Who is meant to answer. `push`: a device, once it has been notified. `race`: both at once. */
  plan: "device" | "push" | "terminal" | "race";
  askedAt: number;
  /** Asked by the real CLI, whose turn a No by key would end. */
  real?: boolean;
  endedAt?: number;
  result?: { decision: Decision; by: "hook" | "key" | "terminal" | "nobody" };
  /** Every answer from pocketdeck that reached it, in time or not. */
  arrivals: { decision: Decision; by: "hook" | "key"; message?: string }[];
}

/** The last message of a turn, which is to reach the devices once. */
export interface Said {
  text: string;
  sessionId: string;
  at: number;
  /** What a device is to send back, followed by its name. With none, it dismisses the reply. */
  cue?: string;
  /** The items that devices were shown for it, each with its session. */
  items: Map<string, string | null>;
  /** The answers that devices were told had been taken. */
  taken: string[];
  /** The prompts with its cue that the model got. */
  heard: string[];
  /** It was answered, or given up on. */
  end?: "answered" | "nobody";
}

/** A call that a rule denies. */
export interface Guarded {
  name: string;
  sessionId?: string;
  /** What the hook printed. */
  printed?: string;
  from: number;
  to: number;
  stopped: boolean;
}

/** After a restart, the server is given this long to be back at its usual pace. */
const RECOVERY_MS = 1000;

/** An answer that a device sent, with the reply that it got in the end. */
export interface Sent {
  device: string;
  item: Item;
  decision: Decision;
  message?: string;
  reply?: { status: number; item?: Item };
}

/** What agents and devices saw, written apart from the server and compared afterwards. */
export class Ledger {
  readonly asked: Asked[] = [];
  readonly sent: Sent[] = [];
  /** Keys that reached a session with no dialog up. */
  readonly strayKeys: string[] = [];
  /** By text. */
  readonly said = new Map<string, Said>();
  readonly guarded: Guarded[] = [];
  /** When the server was killed, frozen or out of reach. */
  readonly outages: { from: number; to: number }[] = [];
  /** How far the server's wall clock was ahead, and when it was set: some time from `from` to `setBy`. */
  readonly clockSteps = [{ from: 0, setBy: 0, aheadMs: 0 }];
  readonly #owners = new Map<string, Asked | undefined>();
  stalest = { ms: 0, prompt: "" };
  /** Something was given up on, which takes a long time and is enough to fail. */
  gaveUp = false;

  wasDown(from: number, to = Date.now()): boolean {
    return this.outages.some((outage) => outage.from <= to && from <= outage.to + RECOVERY_MS);
  }

  expectReply(reply: Pick<Said, "text" | "sessionId" | "cue">): Said {
    const said = { ...reply, at: Date.now(), items: new Map(), taken: [], heard: [] };
    this.said.set(reply.text, said);
    return said;
  }

  #realTime(serverTime: number): number {
    const step = this.clockSteps.findLast(({ from, aheadMs }, at, all) => {
      const real = serverTime - aheadMs;
      return from <= real && real <= (all[at + 1]?.setBy ?? Date.now()) + 50;
    });
    return serverTime - (step?.aheadMs ?? 0);
  }

  /** The request that a card is about: the last one with its command that its session had asked by then. */
  promptOf({ id, sessionId, title, createdAt }: Item): Asked | undefined {
    if (!this.#owners.has(id)) {
      const at = this.#realTime(createdAt);
      const isAbout = (one: Asked) =>
        one.sessionId === sessionId && title.endsWith(one.command) && one.askedAt <= at;
      this.#owners.set(id, this.asked.findLast(isAbout));
    }
    return this.#owners.get(id);
  }

  /** Calls that ran while the server could not be asked. The app tells of those spells. */
  uncheckedCalls(): Guarded[] {
    return this.guarded.filter(({ stopped, from, to }) => !stopped && this.wasDown(from, to));
  }

  /** Every fault, by kind. */
  faults() {
    const letPast = this.guarded.filter(({ stopped, from, to }) => !stopped && !this.wasDown(from, to));
    const faults = {
      lost: [] as string[],
      doubled: [] as string[],
      misdirected: [...this.strayKeys],
      falseOutcome: [] as string[],
      letPastDeny: letPast.map((call) => JSON.stringify(call)),
    };
    const sentTo = new Map<Asked | undefined, Sent[]>();
    for (const one of this.sent) {
      const prompt = this.promptOf(one.item);
      sentTo.set(prompt, [...(sentTo.get(prompt) ?? []), one]);
    }
    for (const said of this.said.values()) {
      const { items, taken, heard } = said;
      const story = JSON.stringify({ ...said, items: [...items] });
      if (said.end !== "answered") faults.lost.push(story);
      if (items.size > 1 || heard.length > 1 || new Set(taken).size > 1) faults.doubled.push(story);
      if ([...items.values()].some((id) => id !== said.sessionId)) faults.misdirected.push(story);
      if (said.cue && !taken.every((message) => heard.includes(message))) faults.falseOutcome.push(story);
    }
    for (const prompt of this.asked) {
      const { result, arrivals } = prompt;
      const sent = sentTo.get(prompt) ?? [];
      const story = JSON.stringify({ ...prompt, sent: sent.map(summary) });
      const won = sent.filter(({ reply }) => reply?.status === 200);
      const taken = won.filter(({ reply }) => reply?.item?.outcome?.delivery === "taken");
      const meant = ({ decision, message }: Asked["arrivals"][number]) =>
        sent.some(
          (one) => one.decision === decision && (!one.message || one.message === message || !message),
        );
      if (!result || result.by === "nobody") faults.lost.push(story);
      if (arrivals.length > 1 || taken.length > 1) faults.doubled.push(story);
      if (!arrivals.every(meant)) faults.misdirected.push(story);
      const refusedYetUsed = result?.by !== "terminal" && arrivals.length > 0 && !won.length;
      if (refusedYetUsed || taken.some(({ decision }) => decision !== result?.decision))
        faults.falseOutcome.push(story);
    }
    return faults;
  }
}

function summary({ device, item, decision, reply }: Sent) {
  const ending = reply?.item?.outcome?.delivery ?? reply?.item?.status;
  return `${device} ${decision} to ${item.id} (${item.path}, ${item.createdAt}): ${reply?.status} ${ending} at ${reply?.item?.endedAt}`;
}
