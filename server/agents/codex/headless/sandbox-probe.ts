import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { SANDBOX_PROBE_MS } from "../../../../shared/agents/limits.ts";
import { oneLine } from "../../../../shared/platform/visible-text.ts";
import { childEnvironment } from "../../../platform/programs.ts";
import { run } from "../../../platform/run.ts";

const FIX =
  process.platform === "linux"
    ? "Install bubblewrap and allow user namespaces, which a container or AppArmor may forbid."
    : "Start pocketdeck outside any other sandbox.";

/** Runs one command in Codex's sandbox. If that fails, says why and what it needs. */
export async function sandboxProblem([program = "", ...leading]: string[]): Promise<
  { said: string; fix: string } | undefined
> {
  const scratch = mkdtempSync(join(tmpdir(), "pocketdeck-probe-"));
  const folders = { CODEX_HOME: join(scratch, "home"), TMPDIR: join(scratch, "tmp") };
  try {
    for (const folder of Object.values(folders)) mkdirSync(folder);
    await run(program, [...leading, "sandbox", "--permission-profile", ":read-only", "/usr/bin/true"], {
      env: { ...childEnvironment(), ...folders },
      cwd: folders.TMPDIR,
      timeoutMs: SANDBOX_PROBE_MS,
    });
    return undefined;
  } catch (error) {
    const { stderr, message } = error as Error & { stderr?: string };
    return { said: oneLine(stderr?.trim() || message, 300), fix: FIX };
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
