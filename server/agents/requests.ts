// What an agent is handed to put its requests before a person, and to consult that person's rules.
import type { Answer, AnswerPath, Card, Item } from "../../shared/inbox/contract.ts";
import type { Act, Folders } from "../../shared/inbox/rules/act.ts";
import type { Effect, Lapse } from "../../shared/inbox/rules/contract.ts";

/** What became of an answer. `overtaken`: it was sent, but the request had been answered elsewhere first. */
export type Delivery = "taken" | "unconfirmed" | "overtaken";

/** Sends one answer to the agent. */
export type Deliver = () => Promise<Delivery>;

/** How a request ends when no device answers it. */
export type Ending = "answered-elsewhere" | "gone";

/** Raises one kind of item, and carries the answers back. */
export interface Source {
  /**
   * Checks that the item still waits, and closes it if not. It must send nothing: the function that it
   * returns is called at once if this answer is the first, and never otherwise.
   */
  prepare(item: Item, answer: Answer): Promise<Deliver | undefined>;
}

export interface NewRequest {
  /** The name that its source was added under. */
  source: string;
  /** The source's own name for the request. No other item may ever have it. */
  key: string;
  sessionId: string;
  card: Card;
  path: AnswerPath;
  /** What the source needs to carry on after a restart, as JSON. */
  memo?: unknown;
}

/** A request that was waiting when the server last stopped. */
export interface StoredRequest {
  item: Item;
  key: string;
  memo: unknown;
}

export interface Ruling {
  /** Undefined when the rules leave the call to the agent's own mode and settings. */
  effect: Effect | undefined;
  why: string;
}

export interface Rules {
  /** Checks a call that is about to run against the denies and asks. */
  guard(act: Act, folders: Folders): Promise<Ruling>;
  /** Checks a call that the agent asks about against all the rules. */
  answer(act: Act, folders: Folders): Promise<Ruling>;
  /** Takes note of a time in which calls did not reach the server. */
  noteLapse(lapse: Lapse): void;
}

export interface RequestHost {
  rules: Rules;
  /** `name` is stored with each item, so it must never change. Carry on with each one returned, or close it. */
  addSource(name: string, source: Source): StoredRequest[];
  /** Stores a request and shows its card. */
  raise(request: NewRequest): Item;
  /** Stores, for the history, a request that got `answerByRule` and needed no person. */
  recordRuling(request: Omit<NewRequest, "memo">, ruling: Ruling): Item;
  get(id: string): Item;
  findByKey(key: string): Item | undefined;
  /** When a person was last told of a turn's end in that conversation, by this server or an earlier one. */
  turnToldAt(conversationId: string): number;
  /** Changes a request that still waits. It does nothing to any other, and nor does `close`. */
  revise(id: string, changes: { path?: AnswerPath; detail?: Item["detail"]; memo?: unknown }): void;
  close(id: string, ending: Ending): void;
  /** Corrects what `Deliver` reported, when later evidence comes. */
  settle(id: string, delivery: Delivery): void;
  /** Tells whether the call of an ended request went on to run. */
  reportRun(id: string, ran: boolean): void;
}

/** What the agent is told. An ask gets here only when nobody can be asked, and is then a refusal. */
export function answerByRule({ effect, why }: Ruling): Answer {
  if (effect === "allow") return { decision: "allow" };
  const message =
    effect === "ask"
      ? `The user has to approve this, and nobody can be asked in this run. ${why}`
      : `The user has a rule against this: ${why}`;
  return { decision: "deny", message };
}
