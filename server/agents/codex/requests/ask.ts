import type { Answer, Card, PermissionDetail } from "../../../../shared/inbox/contract.ts";
import type { Act } from "../../../../shared/inbox/rules/act.ts";

/** One request of Codex's, in the inbox's terms. */
export interface Ask {
  card: Card;
  /** What its call does, for the rules. Empty for a request that only a person answers. */
  acts: Act[];
  /** Where its command starts. */
  cwd?: string;
  /** The result that Codex is sent. Absent if only the terminal can answer. */
  resultFor?(answer: Answer): object;
  /** For a rule's deny, if a person's would stop the turn. */
  quietRefusal?: object;
}

export function permissionCard(
  title: string,
  detail: Partial<PermissionDetail> & Pick<PermissionDetail, "tool" | "action">,
): Card {
  const unsaid = { description: null, agent: null, fields: [], always: null };
  return { kind: "permission", title, detail: { ...unsaid, ...detail } };
}

/** Whatever has a value, so that no part of a request is left off its card. */
export function fieldsOf(values: Record<string, unknown>): PermissionDetail["fields"] {
  const withoutNulls = (_key: string, value: unknown): unknown => value ?? undefined;
  return Object.entries(values)
    .filter(([, value]) => value !== undefined && value !== null)
    .map(([name, value]) => ({
      name,
      value: typeof value === "string" ? value : JSON.stringify(value, withoutNulls, 2),
    }));
}

/** It rings the phone, and says where to go. */
export function leftToTerminal(text: string): Ask {
  return {
    card: { kind: "dialog", title: "Codex asks in its terminal", detail: { text, options: [] } },
    acts: [],
  };
}
