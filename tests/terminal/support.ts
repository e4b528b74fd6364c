import { appendFileSync, readFileSync, truncateSync } from "node:fs";
import { join } from "node:path";
import headless from "@xterm/headless";
import { spawn } from "node-pty";
import type { Page } from "playwright-core";
import { expect } from "vitest";
import { paneAt } from "../support/claude.ts";
import { testSandbox } from "../support/deck.ts";
import { startBehindProxy } from "../support/link-proxy.ts";
import type { Sandbox } from "../support/sandbox.ts";
import type { Client } from "../support/server.ts";
import { speakFrames, terminalSocket } from "../support/terminal-client.ts";
import { until } from "../support/wait.ts";

export const ESC = "\x1b";

/** A server with one `full` device. `tmuxConf` makes the tmux server the user's own, started beforehand. */
export async function startTerminals({ tmuxConf = "" } = {}) {
  const sandbox = await testSandbox();
  if (tmuxConf) {
    sandbox.write(join(sandbox.home, ".tmux.conf"), `set -s exit-empty off\n${tmuxConf}\n`);
    await sandbox.tmux("start-server");
  }
  const { server, front } = await startBehindProxy(sandbox);
  const device = await server.pair();
  let recorders = 0;

  async function launch(...command: string[]) {
    const { session } = (await device.post("/api/sessions", { cwd: sandbox.project, command })).body;
    const format = (text: string) => sandbox.tmux("display", "-p", "-t", session.pane, text);
    return {
      ...paneAt(sandbox, session.pane),
      sessionId: session.id as string,
      format,
      size: () => format("#{window_width}x#{window_height}"),
    };
  }

  /** A program that keeps every byte that reaches it, and prints what the test tells it to. */
  async function launchRecorder() {
    const file = sandbox.write(join(sandbox.root, `keys-${++recorders}`), "");
    const pane = await launch("sh", "-c", 'stty raw -echo; printf "ready\\r\\n"; exec cat >> "$0"', file);
    await pane.sees("ready");
    const tty = await pane.format("#{pane_tty}");
    const received = () => readFileSync(file, "utf8");
    return {
      ...pane,
      received,
      print: (output: string | Buffer) => appendFileSync(tty, output),
      /** Waits until exactly this has arrived since the last call. */
      async gets(expected: string | RegExp) {
        await expect
          .poll(received)
          .toEqual(typeof expected === "string" ? expected : expect.stringMatching(expected));
        const all = received();
        truncateSync(file);
        return all;
      },
    };
  }

  return { sandbox, server, front, device, launch, launchRecorder };
}

/** A terminal socket that draws into xterm, as a page would. */
export async function attach(client: Client, sessionId: string, query: Record<string, unknown> = {}) {
  const { columns = 120, rows = 40 } = query;
  const term = new headless.Terminal({ cols: Number(columns), rows: Number(rows), allowProposedApi: true });
  let bytes = 0;
  const link = speakFrames(terminalSocket(client, sessionId, query), (output) => {
    const size = link.news.findLast(({ type }) => type === "size");
    if (size) term.resize(size.columns, size.rows);
    bytes += output.length;
    term.write(output);
  });
  const screen = () =>
    Array.from({ length: term.rows }, (_, row) =>
      term.buffer.active
        .getLine(term.buffer.active.baseY + row)
        ?.translateToString()
        .trimEnd(),
    ).join("\n");
  await until(() => bytes || link.socket.readyState === link.socket.CLOSED, { everyMs: 2 });
  return { ...link, screen, bytes: () => bytes, sees: (text: string) => expect.poll(screen).toContain(text) };
}

export const clientsOf = async (sandbox: Sandbox) =>
  (await sandbox.tmux("list-clients", "-F", "#{client_tty}")).split("\n").filter(Boolean);

export const helpersOf = async (sandbox: Sandbox) =>
  (await sandbox.tmux("list-sessions", "-F", "#S"))
    .split("\n")
    .filter((name) => name.startsWith("pocketdeck-"));

export const textOn = async (page: Page) =>
  (await page.locator(".xterm-rows > div").allTextContents()).join("\n").replaceAll("\u00a0", " ");

export const shows = (page: Page, text: string) => expect.poll(() => textOn(page)).toContain(text);

export async function openTerminal(page: Page, sessionId: string, text: string) {
  await page.goto(new URL(`/sessions/${sessionId}/terminal`, page.url()).href);
  await shows(page, text);
}

/** Where on the page a cell is, counted from 1. `size` is the terminal's, as in "120x40". */
export async function cellAt(
  page: Page,
  size: string,
  column: number,
  row: number,
): Promise<[number, number]> {
  const [columns, rows] = size.split("x").map(Number);
  const box = await page.locator(".xterm-screen").boundingBox();
  return [box.x + ((column - 0.6) * box.width) / columns, box.y + ((row - 0.5) * box.height) / rows];
}

/** The user's own terminal, 200 columns wide, running `tmux attach` with `args`. */
export async function sitDown(sandbox: Sandbox, args: string[]) {
  const attaching = ["-u", "-S", sandbox.tmuxSocket, "attach", ...args];
  const client = spawn("tmux", attaching, { env: sandbox.env, cols: 200, rows: 51 });
  client.onData(() => {});
  sandbox.onDispose(() => client.kill());
  async function session() {
    const clients = await sandbox.tmux("list-clients", "-F", "#{client_pid} #{session_id}");
    return new RegExp(`^${client.pid} (.+)`, "m").exec(clients)?.[1];
  }
  await until(session);
  return { write: (keys: string) => client.write(keys), session };
}
