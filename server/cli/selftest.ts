import { AppError } from "../../shared/errors.ts";
import { folded } from "../../shared/platform/folded.ts";
import { oneLine } from "../../shared/platform/visible-text.ts";
import type { Rehearsable } from "../agents/rehearsal.ts";
import { runSelfTest, type StepResult } from "../host/selftest/index.ts";
import { SYSTEM, VERSION } from "../platform/package.ts";
import { findUserProgram } from "../platform/programs.ts";
import { loadAgentSetups } from "./agents.ts";
import { type JsonFlag, report } from "./output.ts";

const MARKS = { ok: "ok  ", failed: "FAIL", skipped: "skip" };

function describe({ status, name, ms, detail }: StepResult): string {
  const time = status === "skipped" ? "" : `${(ms / 1000).toFixed(1)} s`;
  const line = `${MARKS[status]}  ${name.padEnd(42)}${time.padStart(6)}`.trimEnd();
  return detail ? `${line}\n${detail.replace(/^/gm, "      ")}` : line;
}

/** Those that are installed. With none, the first, whose test then says what is missing. */
async function chooseAgents(typed: string | undefined): Promise<Rehearsable[]> {
  const all = (await loadAgentSetups()).flatMap(({ selfTest }) => selfTest ?? []);
  if (typed !== undefined) {
    const named = all.filter(({ name }) => name === folded(typed.trim()));
    if (named.length) return named;
    const known = all.map(({ name }) => name).join(", ");
    throw new AppError("bad_request", `"${oneLine(typed, 40)}" is no agent. Use one of: ${known}.`);
  }
  const paths = await Promise.all(all.map(({ program }) => findUserProgram(program)));
  const installed = all.filter((_, at) => paths[at]);
  return installed.length ? installed : all.slice(0, 1);
}

export async function selftest(flags: JsonFlag & { agent?: string }): Promise<void> {
  const agents = await chooseAgents(flags.agent);
  const say = flags.json ? () => {} : console.log;
  const interruption = new AbortController();
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(name, () => interruption.abort());
  // As when it is piped into `head`. The scratch home must still be cleared away.
  process.stdout.on("error", () => interruption.abort());

  say(`pocketdeck ${VERSION} on ${SYSTEM}`);
  say("It runs in a scratch home, with a scripted model. Your sessions, settings and account are not used.");
  const onStep = (step: StepResult): void => say(describe(step));
  const result = await runSelfTest({
    agents,
    onAgent: ({ label }) => say(`\nWith ${label}:`),
    onStep,
    signal: interruption.signal,
  });
  const failure = result.steps.find(({ status }) => status === "failed");
  const seconds = Math.round(result.steps.reduce((sum, { ms }) => sum + ms, 0) / 1000);
  const verdict = failure
    ? `${failure.evidence}\n\nThe step "${failure.name}" failed. To report it, paste all of this output.`
    : `All ${result.steps.length} steps passed, in ${seconds} s.`;
  report(flags, result, `\n${verdict.trim()}`);
  // An interrupted step may still be waiting for something.
  process.stdout.write("", () => process.exit(result.ok ? 0 : 1));
}
