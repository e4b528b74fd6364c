import { channel } from "node:diagnostics_channel";

const steps = channel("pocketdeck");

/**
 * Tells a subscriber inside the process, such as the soak's probe, of one step in a session. A race can be
 * understood only from the order of its steps, and those are too many for the log.
 */
export function trace(sessionId: string | null, what: string, detail: unknown): void {
  if (steps.hasSubscribers) steps.publish({ sessionId, what, detail });
}
