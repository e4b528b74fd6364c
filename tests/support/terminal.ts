import xterm from "@xterm/headless";
import { spawn } from "node-pty";
import { killGroup, type Sandbox } from "./sandbox.ts";
import { until } from "./wait.ts";

/** A terminal window outside tmux, with a person at it. */
export function openTerminal(
  sandbox: Sandbox,
  [file, ...args]: string[],
  { cwd = sandbox.project, env = {} } = {},
) {
  const size = { cols: 120, rows: 40 };
  const emulator = new xterm.Terminal({ ...size, allowProposedApi: true });
  const pty = spawn(file, args, { ...size, cwd, name: "xterm-256color", env: { ...sandbox.env, ...env } });
  let output = "";
  let exited = false;
  pty.onData((data) => {
    output += data;
    emulator.write(data);
  });
  pty.onExit(() => {
    exited = true;
  });
  emulator.onData((answer) => exited || pty.write(answer));
  // A hang-up reaches a shell's jobs too.
  const close = async () => {
    if (!exited) pty.kill("SIGHUP");
    await until(() => exited, { timeoutMs: 3000 }).catch(() => killGroup(pty.pid));
  };
  sandbox.onDispose(close);

  /** With the scrollback. */
  function screen(): string {
    const { active } = emulator.buffer;
    const rows = Array.from({ length: active.length }, (_, row) => active.getLine(row));
    return rows
      .map((row) => (row.isWrapped ? "" : "\n") + row.translateToString(true))
      .join("")
      .trim();
  }
  const sees = (text: string, everyMs = 40) =>
    until(
      () => {
        if (!screen().includes(text)) throw new Error(`No "${text}" in:\n${screen()}`);
        return screen();
      },
      { everyMs },
    );
  return { pid: pty.pid, screen, sees, close, output: () => output, type: (keys: string) => pty.write(keys) };
}
