import type { DialogOption } from "../../../../shared/inbox/contract.ts";
import { readScreen } from "./screen.ts";

/** What the sandbox asks, once the turn has ended, about a host that it blocked. No hook tells of it. */
export interface HostQuestion {
  question: string;
  options: (DialogOption & { keys: string })[];
}

const QUESTION =
  /^( *)╭ (Allow [^╭╰?]{1,400}\?)\n *╰ ctrl\+x y always\s+·\s+ctrl\+x\s+o\s+this\s+session\s+·\s+ctrl\+x\s+d\s+deny$/gm;

const OPTIONS: HostQuestion["options"] = [
  { label: "Allow for this session", meaning: "grant", keys: "\x18o" },
  { label: "Always allow in this project", meaning: "always", keys: "\x18y" },
  { label: "Deny", meaning: "deny", keys: "\x18d" },
];

/**
 * The real question is always in view: under its command, or pinned in the first column, where no agent can
 * write. If the agent has printed a copy that cannot be told from it, no options are offered.
 */
export function readHostQuestion(screen: string): HostQuestion | undefined {
  if (readScreen(screen).showing !== "prompt") return undefined;
  const found = [...screen.matchAll(QUESTION)];
  const pinned = found.find(([, indent]) => !indent);
  const words = (pinned ?? found[0])?.[2];
  if (!words) return undefined;
  if (!pinned && found.length > 1) return { question: "The sandbox asks about a host", options: [] };
  return { question: words.replace(/[\s│]+/g, " "), options: OPTIONS };
}
