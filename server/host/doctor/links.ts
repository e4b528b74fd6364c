import { ERRORS, type ErrorCode } from "../../../shared/errors.ts";
import type { Check } from "../../../shared/host/contract.ts";
import type { Machine } from "../../../shared/machines/contract.ts";
import { keyOptionsFor } from "../../../shared/machines/far-command.ts";
import type { Links } from "../../machines/link/ends.ts";
import { PASSING } from "../../machines/link/faults.ts";
import { type Finding, failed, note, ok, warning } from "../../platform/checks.ts";

function checkLink({ name, state, delayMs, problem }: Machine, hasShell: boolean): Finding {
  if (problem) {
    const summary = state === "up" ? "The link is up, but cannot be used." : "The link is down.";
    // A laptop that sleeps is no failure.
    const finding = PASSING.includes(problem.code) ? warning : failed;
    const fix = ERRORS[problem.code as ErrorCode].message;
    return finding(summary, fix, problem.message === fix ? name : `${name}: ${problem.message}`);
  }
  if (state !== "up") return note("The link is being made.", name);
  if (!hasShell) return ok(`The link is up, with a round trip of ${delayMs} ms.`, name);
  return warning(
    "It has joined with an ssh key that has a shell here.",
    `Give the link a key of its own, with this before it in ~/.ssh/authorized_keys: ${keyOptionsFor("NAME")}`,
    name,
  );
}

/** None on a machine that is alone. */
export function linkChecks(links: Links): Check[] {
  const { home, machines } = links.listing();
  const unrestricted = links.unrestricted();
  return (home ? [home] : machines).map((one, at) => ({
    id: "link",
    name: home ? "Link to the home" : `Link to machine ${at + 1}`,
    ...checkLink(one, unrestricted.includes(one.name)),
  }));
}
