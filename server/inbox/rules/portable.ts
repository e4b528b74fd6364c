import { realpathSync } from "node:fs";
import { homedir } from "node:os";
import type { Rule, RuleDraft } from "../../../shared/inbox/rules/contract.ts";

const takesPath = ({ tool }: RuleDraft): boolean => tool === "Read" || tool === "Edit";

function realHome(): string {
  try {
    return realpathSync(homedir());
  } catch {
    return homedir();
  }
}

/** A stored path may have had its links followed here. On another machine, the home folder is elsewhere. */
function spellings({ effect, pattern }: RuleDraft, home: string): string[] {
  const fromHome = `${pattern}/`.startsWith(`${home}/`) ? `~${pattern.slice(home.length)}` : pattern;
  if (effect === "allow") return [fromHome];
  // On a Mac, /etc, /tmp and /var lead into /private.
  return [...new Set([pattern, fromHome, pattern.replace(/^\/private(?=\/(etc|tmp|var)(\/|$))/, "")])];
}

/** The rules for all projects, as another machine is to read them. */
export function forOtherMachines(rules: Rule[]): RuleDraft[] {
  const home = realHome();
  return rules
    .filter(({ project }) => project === null)
    .flatMap(({ id: _id, ...rule }) =>
      takesPath(rule) ? spellings(rule, home).map((pattern) => ({ ...rule, pattern })) : rule,
    );
}

/** One of the home's rules, as this machine applies it. An allow is matched against real paths only. */
export function forThisMachine(rule: RuleDraft): RuleDraft {
  if (!takesPath(rule) || rule.effect !== "allow") return rule;
  return { ...rule, pattern: rule.pattern.replace(/^~(?=\/|$)/, realHome) };
}
