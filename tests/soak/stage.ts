import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { closeSync, constants, openSync, readSync, renameSync, writeSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { startPane } from "../support/claude.ts";
import { killGroup, type Sandbox } from "../support/sandbox.ts";

const RULE = "─".repeat(100);
const DASHES = "╌".repeat(100);
const PROMPT_BOX = [RULE, "❯ ", RULE, "  ⏸ manual mode on · ? for shortcuts"];

const dialogFor = (command: string) => [
  ...[RULE, " Bash command", "", DASHES, ` ${command}`, DASHES, "", " Do you want to proceed?"],
  ...[" ❯ 1. Yes", "   2. Yes, and always allow access to this folder from this project"],
  ...["   3. Yes, and switch to auto mode", "   4. No", "", " tab to amend · esc to cancel"],
];

/**
 * All that pocketdeck can see of one Claude Code: a process in a real tmux pane, its screen, its
 * keyboard, its session file and the real hook script. Twenty of the real CLI would need 6 GB.
 */
export async function openStage(sandbox: Sandbox, name: string, now = Date.now) {
  const keysPath = sandbox.write(join(sandbox.root, `${name}.keys`), "");
  const pane = await startPane(sandbox, ["sh", "-c", 'stty raw -echo; exec cat >>"$0"', keysPath]);
  const format = "#{pane_pid} #{pane_tty} #{pid}";
  const [pid, tty, tmuxPid] = (await sandbox.tmux("display", "-p", "-t", pane.id, format)).split(" ");
  const screen = openSync(tty, constants.O_WRONLY | constants.O_NOCTTY);
  const keys = openSync(keysPath, "r");
  const about = { pid: Number(pid), sessionId: randomUUID(), cwd: sandbox.project, startedAt: now() };
  const env = {
    ...sandbox.env,
    CLAUDE_PID: pid,
    TMUX: `${sandbox.tmuxSocket},${tmuxPid},0`,
    TMUX_PANE: pane.id,
  };
  const hooks = new Set<number>();
  sandbox.onDispose(() => {
    hooks.forEach(killGroup);
    closeSync(screen);
    closeSync(keys);
  });

  return {
    pane: pane.id,
    /** The hook scripts that are still running. */
    hooks,
    /** With no command, the prompt box. */
    show(command?: string) {
      writeSync(screen, `\x1b[H\x1b[J${(command ? dialogFor(command) : PROMPT_BOX).join("\r\n")}`);
    },
    report(status: "idle" | "busy" | "waiting") {
      const file = JSON.stringify({ ...about, status, statusUpdatedAt: now() });
      const draft = sandbox.write(join(sandbox.claudeDir, "sessions", `${pid}.draft`), file);
      renameSync(draft, draft.replace(/draft$/, "json"));
    },
    /** What has been typed since the last call. */
    typed() {
      const buffer = Buffer.alloc(64);
      return buffer.toString("utf8", 0, readSync(keys, buffer));
    },
    hook(event: string, fields: object = {}) {
      const args = [
        join(sandbox.dataDir, "pocketdeck-hook.sh"),
        ...(event === "PermissionRequest" ? ["ask"] : []),
      ];
      const child = spawn("sh", args, { env, detached: true, stdio: ["pipe", "pipe", "ignore"] });
      const id = child.pid as number;
      hooks.add(id);
      const payload = { session_id: about.sessionId, cwd: about.cwd, hook_event_name: event, ...fields };
      child.stdin.on("error", () => {}).end(JSON.stringify(payload));
      const exited = once(child, "exit").then(() => hooks.delete(id));
      return {
        printed: Promise.all([text(child.stdout), exited]).then(([output]) => output),
        kill: () => hooks.has(id) && killGroup(id),
      };
    },
  };
}

export type Stage = Awaited<ReturnType<typeof openStage>>;
