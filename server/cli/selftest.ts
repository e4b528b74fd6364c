import { AppError } from "../../shared/errors.ts";
import { runSelfTest, type StepResult } from "../host/selftest/index.ts";
import { SYSTEM, VERSION } from "../platform/package.ts";
import { loadAgentSetups } from "./agents.ts";
import { type JsonFlag, report } from "./output.ts";

const MARKS = { ok: "ok  ", failed: "FAIL", skipped: "skip" };

function describe({ status, name, ms, detail }: StepResult): string {
  const time = status === "skipped" ? "" : `${(ms / 1000).toFixed(1)} s`;
  const line = `${MARKS[status]}  ${name.padEnd(42)}${time.padStart(6)}`.trimEnd();
  return detail ? `${line}\n${detail.replace(/^/gm, "      ")}` : line;
}

export async function selftest(flags: JsonFlag): Promise<void> {
  const [agent] = (await loadAgentSetups()).flatMap(({ selfTest }) => selfTest ?? []);
  if (!agent) throw new AppError("agent_cannot", "No agent has a self-test.");
  const say = flags.json ? () => {} : console.log;
  const interruption = new AbortController();
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(name, () => interruption.abort());
  // As when it is piped into `head`. The scratch home must still be cleared away.
  process.stdout.on("error", () => interruption.abort());

  say(`pocketdeck ${VERSION} on ${SYSTEM}`);
  say(
    "It runs in a scratch home, with a scripted model. Your sessions, settings and account are not used.\n",
  );
  const onStep = (step: StepResult): void => say(describe(step));
  const result = await runSelfTest({ ...agent, onStep, signal: interruption.signal });
  const failure = result.steps.find(({ status }) => status === "failed");
  const seconds = Math.round(result.steps.reduce((sum, { ms }) => sum + ms, 0) / 1000);
  const verdict = failure
    ? `${failure.evidence}\n\nThe step "${failure.name}" failed. To report it, paste all of this output.`
    : `All ${result.steps.length} steps passed, in ${seconds} s.`;
  report(flags, result, `\n${verdict.trim()}`);
  // An interrupted step may still be waiting for something.
  process.stdout.write("", () => process.exit(result.ok ? 0 : 1));
}
