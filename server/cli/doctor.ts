import { styleText } from "node:util";
import { forBugReport } from "../../shared/host/bug-report.ts";
import type { Check, Diagnosis } from "../../shared/host/contract.ts";
import { verdictOf } from "../../shared/host/verdict.ts";
import { visibleText } from "../../shared/platform/visible-text.ts";
import { machineChecks } from "../host/doctor/machine.ts";
import { check, diagnosisOf, failed, warning } from "../platform/checks.ts";
import { dataFolder } from "../platform/home.ts";
import { VERSION } from "../platform/package.ts";
import { loadAgentSetups } from "./agents.ts";
import { callServer } from "./client.ts";
import { type JsonFlag, report } from "./output.ts";
import { runningServer } from "./running.ts";

const MARKS = {
  ok: ["ok", "green"],
  note: ["note", "dim"],
  warning: ["warn", "yellow"],
  failed: ["FAIL", "red"],
} as const;

async function diagnose(testPush: boolean): Promise<Diagnosis> {
  const server = await runningServer();
  if (!server) {
    const home = dataFolder();
    const agents = (await loadAgentSetups()).map(({ checks }) => ({ checks: checks.bind(null, home) }));
    const { before, beside } = machineChecks(home, agents);
    const down =
      "pocketdeck does not answer, so hook events, the address, push and Reminders were not checked.";
    const fix = "Start it with `pocketdeck service install` or `pocketdeck up`.";
    return diagnosisOf(
      await Promise.all([...before, check("socket", "Socket", () => failed(down, fix)), ...beside]),
    );
  }
  const diagnosis = await callServer("POST /local/doctor", { body: { testPush } });
  if (server.version === VERSION) return diagnosis;
  const stale = `Version ${server.version} is running, and ${VERSION} is installed.`;
  const fix = "Restart it: `pocketdeck service install` does that.";
  return {
    ...diagnosis,
    checks: [await check("version", "Version", () => warning(stale, fix)), ...diagnosis.checks],
  };
}

function describe({ version, system, checks }: Diagnosis): string {
  const width = Math.max(...checks.map(({ name }) => name.length));
  const paint = (format: Parameters<typeof styleText>[0], text: string): string =>
    process.stdout.isTTY && process.stdout.hasColors() ? styleText(format, text) : text;
  const lines = ({ status, name, summary, context, fix }: Check): string => {
    const [mark, colour] = MARKS[status];
    const more = [context && paint("dim", visibleText(context)), fix && `Fix: ${fix}`].filter(Boolean);
    const head = `${paint(colour, mark.padEnd(4))}  ${name.padEnd(width)}  ${summary}`;
    return [head, ...more].join(`\n${" ".repeat(width + 8)}`);
  };
  const verdict = verdictOf(checks).text;
  return [`pocketdeck ${version} on ${system}\n`, ...checks.map(lines), `\n${verdict}`].join("\n");
}

export async function doctor(flags: JsonFlag & { push?: boolean }): Promise<void> {
  const diagnosis = await diagnose(flags.push ?? false);
  report(flags, forBugReport(diagnosis), describe(diagnosis));
  process.exitCode = diagnosis.ok ? 0 : 1;
}
