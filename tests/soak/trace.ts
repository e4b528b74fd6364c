import {
  closeSync,
  copyFileSync,
  existsSync,
  mkdirSync,
  openSync,
  readFileSync,
  writeFileSync,
  writeSync,
} from "node:fs";
import { join } from "node:path";
import { ROOT, type Sandbox } from "../support/sandbox.ts";

/** In place of a session's id, for what concerns them all. */
export const EVERY_SESSION = "*";

/** A story is shown with its session's steps from this long before its first time to as long after its last. */
const CONTEXT_MS = 8000;

/** One file with each step of the server, the agents and the troubles, in the order in which they came. */
export function openTrace(sandbox: Sandbox) {
  const path = join(sandbox.root, "trace.log");
  const file = openSync(path, "a");
  let isOpen = true;
  sandbox.onDispose(() => {
    isOpen = false;
    closeSync(file);
  });

  function stepsAround(story: string, lines: string[]): string[] {
    const sessionId = /"sessionId":"([^"]+)"/.exec(story)?.[1];
    const times = [...story.matchAll(/"(?:askedAt|endedAt|at|from|to)":(\d{13})/g)].map(([, at]) =>
      Number(at),
    );
    const [from, to] = [Math.min(...times) - CONTEXT_MS, Math.max(...times) + CONTEXT_MS];
    return lines.flatMap((line) => {
      const [time, about] = line.split(" ", 2);
      const isNear = from <= Number(time) && Number(time) <= to;
      return isNear && [sessionId, EVERY_SESSION].includes(about) ? line.replace(` ${about}`, "") : [];
    });
  }

  return {
    /** For the server's `--import`. */
    probe: `${new URL("./trace-probe.mjs", import.meta.url).href}?file=${encodeURIComponent(path)}`,
    note(sessionId: string, text: string): void {
      if (isOpen) writeSync(file, `${Date.now()} ${sessionId} ${text}\n`);
    },
    /** Saves each story with the steps around it, the whole trace and the server's log. Returns their folder. */
    keep(stories: string[], logPath: string): string {
      const folder = join(ROOT, "test-results", `soak-${Date.now()}`);
      mkdirSync(folder, { recursive: true });
      const lines = readFileSync(path, "utf8").split("\n");
      const told = stories.map((story) => [story, ...stepsAround(story, lines)].join("\n"));
      writeFileSync(join(folder, "stories.txt"), `${told.join("\n\n")}\n`);
      copyFileSync(path, join(folder, "trace.log"));
      if (existsSync(logPath)) copyFileSync(logPath, join(folder, "server.log"));
      return folder;
    },
  };
}

export type Trace = ReturnType<typeof openTrace>;
