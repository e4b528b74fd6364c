// The real Codex, in a sandbox that was made with `codex`.
import { join } from "node:path";
import { spawn } from "node-pty";
import { type Pane, startPane } from "./claude.ts";
import { killGroup, type Sandbox } from "./sandbox.ts";
import { until } from "./wait.ts";

/** In the footer, once its thread has started. */
const READY = "for agents";

/** Codex refuses most slash commands until its terminal, too, has seen the turn end. */
export const atRest = (pane: Pane) => until(async () => !(await pane.screen()).includes("esc to interrupt"));

/** A pane with Codex in it, as the person at the desk uses it. */
export function codexPane(pane: Pane): Pane {
  return {
    ...pane,
    async choose(key) {
      await until(async () => /esc to cancel|enter to submit|esc back/.test(await pane.screen()));
      await pane.press(key);
    },
    /** Pasted, since Codex takes an Enter that follows fast typing for a new line. */
    async prompt(text) {
      await pane.press("-l", "--", `\x1b[200~${text}\x1b[201~`);
      await until(async () => (await pane.screen()).split("›").at(-1)?.includes(text.slice(0, 30)));
      await pane.press("Enter");
    },
  };
}

/** Starts the real Codex in tmux, outside pocketdeck, and waits for its prompt. */
export async function startCodex(
  sandbox: Sandbox,
  { cwd = sandbox.project, args = [] as string[], env = [] as string[] } = {},
): Promise<Pane> {
  const pane = codexPane(await startPane(sandbox, [...env, "codex", ...args], cwd));
  await pane.sees(READY);
  return pane;
}

/** The same in a plain terminal. `output` is all that it has drawn. */
export async function startPlainCodex(
  sandbox: Sandbox,
  { cwd = sandbox.project, args = [] as string[] } = {},
) {
  const terminal = spawn(join(sandbox.bin, "codex"), args, { cwd, env: sandbox.env, cols: 100, rows: 40 });
  let output = "";
  terminal.onData((data) => {
    output += data;
  });
  sandbox.onDispose(() => killGroup(terminal.pid));
  // The start of READY's line. Only changed cells are drawn, so a word can come in pieces.
  await until(() => output.includes("←"));
  return { pid: terminal.pid, output: () => output, type: (keys: string) => terminal.write(keys) };
}
