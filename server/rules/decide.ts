import { folded } from "../../shared/folded.ts";
import type { Effect, RuleDraft } from "../../shared/rules/contract.ts";
import { describeRule } from "../../shared/rules/describe.ts";
import { oneLine } from "../../shared/visible-text.ts";
import type { Subject } from "../claude/rule-subject.ts";
import { covers, type Likeness, placesAfter, resembles } from "./commands.ts";
import { breakDown, type Part } from "./parts.ts";
import { isWithin, possiblyAt, realPath, surelyAt } from "./paths.ts";
import { readPattern } from "./shell.ts";
import { textFits } from "./wildcards.ts";

export interface Decision {
  effect: Effect;
  /** Every rule that matched some part of the call. */
  matched: RuleDraft[];
  /** The rules that gave the answer, or why there is none. */
  why: string;
}

export interface Folders {
  /** Where the session began. Patterns start here, so that no `cd` moves what they mean. */
  session: string;
  /** Where its shell is now. */
  current: string;
}

const isFor = ({ tool }: RuleDraft, part: Part): boolean => textFits(folded(tool), folded(part.tool));

/** The parts that an allow covers. */
function allowedBy(rule: RuleDraft, parts: Part[], { session, current }: Folders): Part[] {
  const { tool, pattern, project } = rule;
  const words = tool === "Bash" ? readPattern(pattern) : [];
  // In `find . -name '*'`, the star is one word.
  const open = /\s\*$/.test(pattern);
  return parts.filter((part) => {
    if (!isFor(rule, part)) return false;
    if (part.command) return covers(open ? words.slice(0, -1) : words, open, part.command, current);
    // A folder stands for all that is in it.
    if (part.place) return surelyAt(`${pattern || "**"}/**`, project ?? session, part.place);
    return !pattern || (part.url !== undefined && textFits(pattern, part.url.host));
  });
}

/** How like each part is to what a deny or an ask names. */
function likenesses(rule: RuleDraft, parts: Part[], { session, current }: Folders): Likeness[] {
  const { tool, pattern, project } = rule;
  const bases = [project ?? session, current];
  const own = parts.filter((part) => isFor(rule, part));
  if (!pattern) return own.map(() => "same");
  if (tool === "Bash") {
    const words = readPattern(pattern);
    return own.map(({ command }) => command && resembles(words, command, bases));
  }
  if (tool === "WebFetch") {
    const hosts = own.flatMap(({ url }) => (url ? [url.host, url.hostname.replace(/\.$/, "")] : []));
    const site = `*.${pattern.replace(/^(\*|www)\./, "")}`;
    return hosts.map((host) =>
      textFits(pattern, host) ? "same" : textFits(site, `.${host}`) ? "near" : undefined,
    );
  }
  const isAt = possiblyAt(`${pattern.includes("/") ? "" : "**/"}${pattern}/**`, ...bases);
  if (own.some(({ place }) => place && isAt(place))) return ["same"];
  // Nothing says what a program does with a file that it is given.
  return parts.map(({ command }) =>
    command && [...placesAfter(0, command), ...command.tails].some(isAt) ? "near" : undefined,
  );
}

/** A project's deny or ask also holds when its session has stepped out, and for a call that reaches in. */
function isInForce({ effect, project }: RuleDraft, parts: Part[], { session, current }: Folders): boolean {
  if (!project || isWithin(project, current)) return true;
  if (effect === "allow") return false;
  const places = parts.flatMap(({ place, command }) => (command ? placesAfter(0, command) : (place ?? [])));
  return isWithin(project, session) || places.some(possiblyAt(`${project}/**`, "/"));
}

/** Deny wins, then ask. An allow needs every part of the call understood and covered. */
export function decide(rules: RuleDraft[], subject: Subject, written: Folders): Decision {
  const [session, current] = [written.session, written.current].map(realPath);
  if (!session || !current) return { effect: "ask", matched: [], why: "Its folder cannot be read." };
  const folders = { session, current };
  const { parts, doubt } = breakDown(subject, current);
  const inForce = rules.filter((rule) => isInForce(rule, parts, folders));
  const allowing = inForce
    .filter(({ effect }) => effect === "allow")
    .map((rule) => ({ rule, covered: allowedBy(rule, parts, folders) }))
    .filter(({ covered }) => covered.length);
  const restricting = inForce
    .filter(({ effect }) => effect !== "allow")
    .map((rule) => ({ rule, found: likenesses(rule, parts, folders) }))
    .filter(({ found }) => found.some(Boolean));
  const matched = [...allowing, ...restricting].map(({ rule }) => rule);
  const ask = (why: string): Decision => ({ effect: "ask", matched, why });

  const denying = restricting.find(({ rule, found }) => rule.effect === "deny" && found.includes("same"));
  if (denying) return { effect: "deny", matched, why: describeRule(denying.rule) };
  const [asking] = restricting;
  if (asking) {
    return ask(
      `It ${asking.found.includes("same") ? "matches" : "is close to"} “${describeRule(asking.rule)}”.`,
    );
  }
  if (doubt) return ask(doubt);
  const covered = new Set(allowing.flatMap((one) => one.covered));
  const uncovered = parts.find((part) => !covered.has(part));
  if (uncovered) return ask(`No rule allows “${oneLine(uncovered.text, 60)}”.`);
  return { effect: "allow", matched, why: matched.map(describeRule).join(", ") };
}
