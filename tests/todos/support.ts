import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { CLI, type Sandbox } from "../support/sandbox.ts";
import type { Client } from "../support/server.ts";
import { until } from "../support/wait.ts";
import { emptyWorld } from "./reminders-model.mjs";

export const SESSION = "a1b2c3d4-0000-4000-8000-000000000001";

export const AWKWARD = [
  `Say "hi" and 'bye'); app.delete(list); ("`,
  "C:\\new\\table, a;b \\, \\\\ $(x) `y` <b>&amp;",
  "first line\nEND:VTODO\n  third\tline",
  "한글 테스트를 고치고 다시 돌린다 👩‍👩‍👧 ".repeat(8).trim(),
];

export function configure(sandbox: Sandbox, todos: object) {
  sandbox.write(join(sandbox.dataDir, "config.json"), JSON.stringify({ todos }));
}

/** `pocketdeck todo`, as a session in the folder `app` runs it. */
export function todoCommand(sandbox: Sandbox, env: object = {}, input?: string) {
  const options = { cwd: sandbox.project, env: { CLAUDE_CODE_SESSION_ID: SESSION, ...env }, input };
  const run = (...args: string[]) => sandbox.run(process.execPath, [CLI, "todo", ...args], options);
  const show = async () => JSON.parse((await run("show", "--json")).stdout).todos;
  return Object.assign(run, { show });
}

/** Waits until the mirror has taken in every change so far, and is in this state. */
export function mirrorIs(phone: Client, state: string, code?: string) {
  return until(async () => {
    const { mirror } = (await phone.get("/api/todos")).body;
    if (mirror.state !== state || mirror.problem?.code !== code) throw new Error(JSON.stringify(mirror));
    return mirror;
  });
}

/** What `pocketdeck doctor --json` says of the mirror. */
export async function doctorOnMirror(sandbox: Sandbox) {
  const { checks } = JSON.parse((await sandbox.pocketdeck("doctor", "--json")).stdout);
  return checks.find(({ id }) => id === "reminders");
}

/** Makes the sandbox's stand-in `osascript` the mirror, and looks into its Reminders. */
export function fakeReminders(sandbox: Sandbox, settings = {}) {
  const path = join(sandbox.home, "reminders.json");
  const world = () => JSON.parse(readFileSync(path, "utf8"));
  const toggle = (name: string, content: unknown) =>
    content
      ? writeFileAtomic.sync(join(sandbox.home, name), JSON.stringify(content))
      : rmSync(join(sandbox.home, name));
  sandbox.write(path, JSON.stringify(emptyWorld()));
  configure(sandbox, { mirror: "reminders", ...settings });
  const items = (list = "Claude Code") => world().lists.find(({ name }) => name === list)?.reminders ?? [];
  return {
    world,
    items,
    titles: (list?: string) => items(list).map(({ name }) => name),
    /** A person's edit, for while the mirror is at rest. */
    byHand(edit) {
      const edited = world();
      edit(edited);
      sandbox.write(path, JSON.stringify(edited));
    },
    fail: (code: number | null) => toggle("reminders-fault.json", code && { code }),
    hang: (on: boolean) => toggle("reminders-hang", on),
  };
}
