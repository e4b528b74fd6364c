import type { Item } from "../../shared/inbox/contract.ts";

export type Decision = "allow" | "deny";

/** One prompt, as its agent knows it to have gone. */
export interface Asked {
  name: string;
  sessionId: string;
  command: string;
  /** Who is meant to answer. `push`: a device, once it has been notified. `race`: both at once. */
  plan: "device" | "push" | "terminal" | "race";
  askedAt: number;
  endedAt?: number;
  result?: { decision: Decision; by: "hook" | "key" | "terminal" | "nobody" };
  /** Every answer from pocketdeck that reached it, in time or not. */
  arrivals: { decision: Decision; by: "hook" | "key"; message?: string }[];
}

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
  stalest = { ms: 0, prompt: "" };

  /** The prompt that a card is about: the last one with its command that its session had asked by then. */
  promptOf({ sessionId, title, createdAt }: Item): Asked | undefined {
    return this.asked.findLast(
      (one) => one.sessionId === sessionId && title.endsWith(one.command) && one.askedAt <= createdAt,
    );
  }

  /** Every fault, by kind. */
  faults() {
    const faults = {
      lost: [],
      answeredTwice: [],
      wrongPrompt: [...this.strayKeys],
      falseOutcome: [],
    } as Record<"lost" | "answeredTwice" | "wrongPrompt" | "falseOutcome", string[]>;
    const owners = this.sent.map(({ item }) => this.promptOf(item));
    for (const prompt of this.asked) {
      const { result, arrivals } = prompt;
      const sent = this.sent.filter((_, at) => owners[at] === prompt);
      const story = JSON.stringify({ ...prompt, sent: sent.map(summary) });
      const won = sent.filter(({ reply }) => reply?.status === 200);
      const taken = won.filter(({ reply }) => reply?.item?.outcome?.delivery === "taken");
      const meant = ({ decision, message }: Asked["arrivals"][number]) =>
        sent.some(
          (one) => one.decision === decision && (!one.message || one.message === message || !message),
        );
      if (!result || result.by === "nobody") faults.lost.push(story);
      if (arrivals.length > 1 || taken.length > 1) faults.answeredTwice.push(story);
      if (!arrivals.every(meant)) faults.wrongPrompt.push(story);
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
