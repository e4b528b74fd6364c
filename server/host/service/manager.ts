import { AppError } from "../../../shared/errors.ts";
import { SERVICE_WAIT_MS } from "../../../shared/host/limits.ts";
import { oneLine } from "../../../shared/platform/visible-text.ts";
import { run } from "../../platform/run.ts";

/** What differs between launchd and systemd. */
export interface Manager {
  name: "launchd" | "systemd";
  /** Where it reads the service's definition. */
  path: string;
  definition(script: string): string;
  /** Reads the definition, and starts the service or starts it again. */
  load(): Promise<void>;
  /** Stops it, also for later logins. */
  unload(): Promise<void>;
  /** Null while it is not running. */
  pid(): Promise<number | null>;
}

/** Runs the manager's own program. `fix` goes into the error. */
export function control(file: string, args: string[], fix: string): Promise<string> {
  return run(file, args, { timeoutMs: SERVICE_WAIT_MS }).catch(({ stderr }: { stderr: string }) => {
    const said = oneLine(stderr, 300) || "no answer";
    throw new AppError("service_failed", `\`${[file, ...args].join(" ")}\` failed (${said}). ${fix}`);
  });
}
