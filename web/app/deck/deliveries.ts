import type { NewPrompt } from "../../../shared/terminal/contract.ts";
import { api } from "../../client/client.ts";
import { type ApiError, LOST_REPLY } from "../../client/http.ts";
import { member } from "../../client/store.ts";
import type { Tone } from "../../ui/notice.tsx";

/** A browser opens six connections to one host. A request queued behind them would use up its time unsent. */
const AT_ONCE = 4;

const SKIPS: ApiError["code"][] = [
  "dialog_up",
  "prompt_in_use",
  "shell_mode",
  "not_an_agent",
  "agent_not_in_front",
  "machine_down",
  "machine_locked",
];

export const OUTCOMES = {
  sending: { label: "Sending", tone: "neutral" },
  sent: { label: "Sent", tone: "good" },
  skipped: { label: "Skipped", tone: "waiting" },
  unconfirmed: { label: "Not confirmed", tone: "waiting" },
  failed: { label: "Failed", tone: "bad" },
} satisfies Record<string, { label: string; tone: Tone }>;

export interface Delivery {
  outcome: keyof typeof OUTCOMES;
  why: string | undefined;
}

function outcomeOf(code: ApiError["code"]): Delivery["outcome"] {
  if (SKIPS.includes(code)) return "skipped";
  return code === "not_confirmed" || LOST_REPLY.includes(code) ? "unconfirmed" : "failed";
}

function deliver(id: string, body: NewPrompt): Promise<Delivery> {
  return api("POST /api/sessions/:id/prompt", { params: { id }, body: { ...body, agentOnly: true } }).then(
    () => ({ outcome: "sent", why: undefined }),
    ({ code, message }: ApiError) => ({ outcome: outcomeOf(code), why: message }),
  );
}

/** Sends one prompt to each session, and reports on each as it goes. One failure stops no other. */
export async function sendToEach(
  sessionIds: string[],
  prompt: NewPrompt,
  report: (sessionId: string, delivery: Delivery) => void,
): Promise<void> {
  for (const id of sessionIds) report(id, { outcome: "sending", why: undefined });
  const queue = sessionIds.values();
  const work = async (): Promise<void> => {
    for (const id of queue) report(id, await deliver(id, prompt));
  };
  await Promise.all(Array.from({ length: AT_ONCE }, work));
}

/** "Sent to 5. Skipped: “Tag the release”." */
export function describeDeliveries(deliveries: Record<string, Delivery>): string {
  const titles = (wanted: Delivery["outcome"]): string[] =>
    Object.entries(deliveries).flatMap(([id, { outcome }]) =>
      outcome === wanted ? `“${member("sessions", id)?.title ?? "A session that is gone"}”` : [],
    );
  const sent = titles("sent").length;
  const others = (["skipped", "unconfirmed", "failed"] as const)
    .filter((outcome) => titles(outcome).length)
    .map((outcome) => `${OUTCOMES[outcome].label}: ${titles(outcome).join(", ")}.`);
  return [sent && `Sent to ${sent}.`, ...others].filter(Boolean).join(" ");
}
