import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { EventEmitter, once } from "node:events";
import { appendFileSync, closeSync, constants, openSync, readSync, renameSync, writeSync } from "node:fs";
import { appendFile } from "node:fs/promises";
import { request } from "node:http";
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

/** A process in a real tmux pane, with a screen to draw on and a record of the keys that it gets. */
async function openPane(sandbox: Sandbox, name: string) {
  const keysPath = sandbox.write(join(sandbox.root, `${name}.keys`), "");
  const pane = await startPane(sandbox, ["sh", "-c", 'stty raw -echo; exec cat >>"$0"', keysPath]);
  const format = "#{pane_pid} #{pane_tty} #{pid}";
  const [pid, tty, tmuxPid] = (await sandbox.tmux("display", "-p", "-t", pane.id, format)).split(" ");
  const screen = openSync(tty, constants.O_WRONLY | constants.O_NOCTTY);
  const keys = openSync(keysPath, "r");
  sandbox.onDispose(() => [screen, keys].map(closeSync));
  const buffer = Buffer.alloc(64);
  return {
    pid,
    pane: pane.id,
    tmux: `${sandbox.tmuxSocket},${tmuxPid},0`,
    draw: (text: string) => void writeSync(screen, text),
    typed: () => buffer.toString("utf8", 0, readSync(keys, buffer)),
  };
}

function openPlainProcess(sandbox: Sandbox) {
  const child = spawn("cat", { env: sandbox.env, stdio: ["pipe", "ignore", "ignore"] });
  sandbox.onDispose(() => child.kill());
  return { pid: String(child.pid), pane: "", tmux: "", draw() {}, typed: () => "" };
}

/**
 * All that pocketdeck can see of one Claude Code: a process, its screen and keyboard if it is in tmux,
 * its session file, its transcript and the real hook script. Twenty of the real CLI would need 6 GB.
 */
export async function openStage(
  sandbox: Sandbox,
  name: string,
  { now = Date.now, inTmux = true, cwd = sandbox.project } = {},
) {
  const { pid, pane, tmux, draw, typed } = inTmux ? await openPane(sandbox, name) : openPlainProcess(sandbox);
  const about = { pid: Number(pid), sessionId: randomUUID(), cwd, startedAt: now() };
  const transcript = sandbox.write(join(sandbox.claudeDir, "projects", name, `${about.sessionId}.jsonl`), "");
  const env = { ...sandbox.env, CLAUDE_PID: pid, TMUX: tmux, TMUX_PANE: pane };
  const payloadOf = (event: string, fields: object) =>
    JSON.stringify({
      session_id: about.sessionId,
      cwd,
      transcript_path: transcript,
      hook_event_name: event,
      ...fields,
    });
  const unanswered = join(sandbox.dataDir, "spool", "unanswered");
  const hooks = new Set<number>();
  const steps = new EventEmitter<{ step: [text: string] }>();
  const note = (text: string) => steps.emit("step", text);
  sandbox.onDispose(() => hooks.forEach(killGroup));

  return {
    pane,
    cwd,
    /** The hook scripts that are still running. */
    hooks,
    /** Tells of each thing that it does, for a trace. */
    steps,
    /** With no command, the prompt box. */
    show(command?: string) {
      note(`shows ${command ?? "its prompt"}`);
      draw(`\x1b[H\x1b[J${(command ? dialogFor(command) : PROMPT_BOX).join("\r\n")}`);
    },
    report(status: "idle" | "busy" | "waiting") {
      note(`reports ${status}`);
      const file = JSON.stringify({ ...about, status, statusUpdatedAt: now() });
      const draft = sandbox.write(join(sandbox.claudeDir, "sessions", `${pid}.draft`), file);
      renameSync(draft, draft.replace(/draft$/, "json"));
    },
    /** What has been typed since the last call. */
    typed,
    record(type: "user" | "assistant", content: string) {
      const entry = { type, timestamp: new Date(now()).toISOString(), message: { content } };
      appendFileSync(transcript, `${JSON.stringify(entry)}\n`);
    },
    /** Sends an event that takes no answer as the hook script would, without the cost of starting it. */
    tell(event: string, fields: object = {}): Promise<unknown> {
      note(`tells ${event}`);
      const timeout = event === "PreToolUse" ? 4000 : 2000;
      const socketPath = join(sandbox.dataDir, "pocketdeck.sock");
      const target = { socketPath, path: "/local/hook", method: "POST", agent: false, timeout };
      let isAnswered = false;
      const call = request(target, (response) => {
        isAnswered = true;
        response.resume();
      });
      call.on("timeout", () => call.destroy());
      call.end(`${new URLSearchParams({ pid, tmux, pane })}&payload&${payloadOf(event, fields)}`);
      return once(call, "close")
        .catch(() => {})
        .then(() => isAnswered || appendFile(unanswered, event === "PreToolUse" ? "." : "").catch(() => {}));
    },
    hook(event: string, fields: object = {}) {
      note(`runs the hook for ${event}`);
      const args = [
        join(sandbox.dataDir, "pocketdeck-hook.sh"),
        ...(event === "PermissionRequest" ? ["ask"] : []),
      ];
      const child = spawn("sh", args, { env, detached: true, stdio: ["pipe", "pipe", "ignore"] });
      const id = child.pid as number;
      hooks.add(id);
      child.stdin.on("error", () => {}).end(payloadOf(event, fields));
      const exited = once(child, "exit").then(() => {
        hooks.delete(id);
        note(`sees the hook for ${event} end`);
      });
      return {
        printed: Promise.all([text(child.stdout), exited]).then(([output]) => output),
        kill: () => hooks.has(id) && killGroup(id),
      };
    },
  };
}

export type Stage = Awaited<ReturnType<typeof openStage>>;
