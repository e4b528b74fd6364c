import { spawn } from "node-pty";
import { DEAF_MS } from "../../server/agents/claude/screen/screen.ts";
import type { Sandbox } from "./sandbox.ts";
import { sleep, until } from "./wait.ts";

export const MANUAL = ["--permission-mode", "manual"];

/** A pane of the sandbox's tmux, as the person at the desk uses it. */
export function paneAt(sandbox: Sandbox, id: string) {
  const screen = () => sandbox.tmux("capture-pane", "-p", "-t", id);
  const press = (...keys: string[]) => sandbox.tmux("send-keys", "-t", id, ...keys);
  const sees = (text: string) =>
    until(async () => {
      const shown = await screen();
      if (!shown.includes(text)) throw new Error(`No "${text}" in:\n${shown}`);
      return shown;
    });
  return {
    id,
    screen,
    press,
    sees,
    pid: async () => Number(await sandbox.tmux("display", "-p", "-t", id, "#{pane_pid}")),
    /** Presses a key in the dialog, once that has come up and takes keys. */
    async choose(key: string) {
      await sees("esc to cancel");
      await sleep(DEAF_MS);
      await press(key);
    },
    /** Types a line at Claude Code's prompt and sends it. */
    async prompt(text: string) {
      const before = await screen();
      await press("-l", "--", text);
      await until(async () => {
        const shown = await screen();
        // The last prompt may have been the same.
        return (
          shown !== before &&
          shown
            .split("❯")
            .slice(-2)
            .some((line) => line.includes(text.slice(0, 30)))
        );
      });
      await press("Enter");
    },
  };
}

export type Pane = ReturnType<typeof paneAt>;

export async function startPane(sandbox: Sandbox, command: string[], cwd = sandbox.project): Promise<Pane> {
  const session = ["new-session", "-d", "-P", "-F", "#{pane_id}", "-x", "100", "-y", "40", "-c", cwd];
  return paneAt(sandbox, await sandbox.tmux(...session, "--", "env", ...command));
}

/** Starts the real Claude Code in tmux, outside pocketdeck, and waits for its prompt. */
export async function startClaude(
  sandbox: Sandbox,
  { cwd = sandbox.project, args = MANUAL, env = [] as string[] } = {},
): Promise<Pane> {
  const pane = await startPane(sandbox, [...env, "claude", ...args], cwd);
  await pane.sees(" mode on");
  return pane;
}

/** Arguments that give Claude Code the tool `mcp__notes__save`. */
export const WITH_MCP = [
  ...MANUAL,
  "--mcp-config",
  JSON.stringify({
    mcpServers: { notes: { command: "node", args: [`${import.meta.dirname}/mcp-server.mjs`] } },
  }),
];

/** A person at the desk: a real tmux client, attached to `pane`, that has just been typed in. */
export async function sitAt(sandbox: Sandbox, pane: Pane) {
  const client = spawn("tmux", ["-u", "-S", sandbox.tmuxSocket, "attach", "-t", pane.id], {
    env: sandbox.env,
    cols: 100,
    rows: 41,
  });
  client.onData(() => {});
  sandbox.onDispose(() => client.kill());
  // The server has a client of its own.
  await until(async () =>
    (await sandbox.tmux("list-clients", "-F", "#{client_pid}")).split("\n").includes(String(client.pid)),
  );
  return client;
}
