/** How long each phase may last before its `timeout`. */
const PATIENCE_MS = {
  // A large snapshot on a weak link.
  connecting: 15_000,
  live: 10_000,
  pinged: 700,
  overdue: 4300,
  // Leaves time to replace a dead socket within 2 s of a resume.
  probing: 700,
};

/** With a card on the screen, a silent link must be noticed within 2 s. */
const WATCHFUL_MS = 700;

/** Short even at its end: someone is looking at the page, and a failed try costs little. */
const BACKOFF_MS = [250, 500, 1000, 2000];
const MAX_BACKOFF_MS = 4000;

export interface LinkStatus {
  /** `pinged` is a routine check, and `overdue` a slow one. `probing` follows a resume, when the state may be hours old. */
  phase: keyof typeof PATIENCE_MS | "waiting";
  failures: number;
  /** By this device's clock. Null while the state is fresh. */
  staleSince: number | null;
}

export type LinkEvent = "snapshot" | "pong" | "gap" | "closed" | "timeout" | "wake";

export interface Transition {
  status: LinkStatus;
  /** `connect` replaces any socket that is open. */
  effect?: "connect" | "ping" | "close";
}

export function starting(now: number): Transition {
  return { status: { phase: "connecting", failures: 0, staleSince: now }, effect: "connect" };
}

export function timeoutMs({ phase, failures }: LinkStatus, showingCards = false): number {
  if (phase === "live" && showingCards) return WATCHFUL_MS;
  return phase === "waiting" ? (BACKOFF_MS[failures - 1] ?? MAX_BACKOFF_MS) : PATIENCE_MS[phase];
}

export function step(status: LinkStatus, event: LinkEvent, now: number): Transition {
  const stale = { ...status, staleSince: status.staleSince ?? now };
  const connect: Transition = { status: { ...stale, phase: "connecting" }, effect: "connect" };
  const fail: Transition = {
    status: { ...stale, phase: "waiting", failures: status.failures + 1 },
    effect: "close",
  };
  switch (event) {
    case "snapshot":
    case "pong":
      return { status: { phase: "live", failures: 0, staleSince: null } };
    case "gap":
      return connect;
    case "closed":
      return fail;
    case "wake":
      if (status.phase === "probing") return { status };
      return status.staleSince === null
        ? { status: { ...stale, phase: "probing" }, effect: "ping" }
        : connect;
    case "timeout":
      if (status.phase === "live") return { status: { ...status, phase: "pinged" }, effect: "ping" };
      if (status.phase === "pinged") return { status: { ...stale, phase: "overdue" } };
      return status.phase === "connecting" ? fail : connect;
  }
}
