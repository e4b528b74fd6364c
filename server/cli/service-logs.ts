import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { AppError } from "../../shared/errors.ts";
import { readTextIfExists } from "../platform/files.ts";
import { dataFolder } from "../platform/home.ts";
import { type JsonFlag, report } from "./output.ts";

export interface LogFlags extends JsonFlag {
  lines: string;
  follow?: boolean;
}

/** `service` has each start and crash. `server` has what happens while it runs. */
const LOGS = ["service", "server"] as const;
type LogName = (typeof LOGS)[number];

const pathOf = (home: string, name: LogName): string => join(home, "logs", `${name}.log`);

export function tailOf(home: string, name: LogName, count: number): string[] {
  return (readTextIfExists(pathOf(home, name)) ?? "").split("\n").filter(Boolean).slice(-count);
}

export function logs(flags: LogFlags): void {
  const home = dataFolder();
  const count = Number(flags.lines);
  if (!Number.isSafeInteger(count) || count < 1) {
    throw new AppError("bad_request", `--lines takes a number above 0, not ${JSON.stringify(flags.lines)}.`);
  }
  if (flags.follow) {
    const paths = LOGS.map((name) => pathOf(home, name));
    spawnSync("tail", ["-n", String(count), "-F", ...paths], { stdio: "inherit" });
    return;
  }
  const tails = LOGS.map((name) => [name, tailOf(home, name, count)] as const);
  const text = tails.map(
    ([name, lines]) => `==> ${pathOf(home, name)} <==\n${lines.join("\n") || "(empty)"}`,
  );
  report(flags, Object.fromEntries(tails), text.join("\n\n"));
}
