import { DEAF_MS } from "../../server/agents/claude/screen/screen.ts";
import { MANUAL, startClaude, startPane } from "../support/claude.ts";
import { bash, type Step } from "../support/model.ts";
import { createSandbox } from "../support/sandbox.ts";
import { startServer } from "../support/server.ts";
import { sleep } from "../support/wait.ts";
import { type Figure, timed } from "./figure.ts";

/** The time from each thing done to a real Claude Code until the API shows the right state. */
export default async function* (): AsyncIterable<Figure> {
  const sandbox = await createSandbox({ env: { CLAUDE_CODE_MAX_RETRIES: "0" } });
  try {
    await sandbox.pocketdeck("hooks", "install");
    const server = await startServer(sandbox);
    const phone = await server.pair();
    const shell = await startPane(sandbox, ["sh"]);
    const times: [string, number][] = [];
    async function after(name: string, act: () => unknown, expected: object) {
      await sleep(DEAF_MS);
      await act();
      times.push([name, await timed(() => phone.session({ pane: shell.id, ...expected }))]);
    }
    const say =
      (cue: string, ...steps: Step[]) =>
      () => {
        sandbox.model.script(cue, ...steps);
        return shell.prompt(cue);
      };
    const launch =
      (...args: string[]) =>
      () =>
        shell.press(["clear; claude", ...MANUAL, ...args].join(" "), "Enter");
    const [waiting, working, idle] = [{ state: "waiting" }, { state: "working" }, { state: "idle" }];

    await after("a start", launch(), idle);
    await shell.sees("manual mode on");
    await after("a dialog", say("First", bash("sleep 2 && touch a")), waiting);
    await after("Yes", () => shell.press("1"), working);
    await after("Stop", () => shell.sees("Done."), idle);
    for (const [name, key] of [
      ["No", "4"],
      ["Esc", "Escape"],
    ] as const) {
      await after("a dialog", say(`Say ${name}`, bash("touch b")), waiting);
      await after(name, () => shell.press(key), idle);
    }
    const inBackground = { reason: "Finished, with a background task running" };
    await after(
      "Stop with a background task",
      say("Later", bash("sleep 3", { run_in_background: true })),
      inBackground,
    );
    await phone.session({ reason: "Finished" });
    await after(
      "a prompt",
      say("Slowly", () => sleep(1500, { text: "There." })),
      working,
    );
    await phone.session(idle as object);
    await after("a rate limit", say("Too much", { status: 429 }), { state: "error" });
    await after("a restart", () => server.stop("SIGKILL").then(server.start), { state: "error" });
    await after("/compact", say("/compact"), idle);
    await after("/clear", say("/clear"), { title: "app" });
    await after("a prompt", say("Hello"), { title: "Hello", ...idle });
    await after("exit", say("/exit"), { state: "ended" });
    await sleep(1000);
    await after("--continue", launch("--continue"), { title: "Hello", ...idle });

    for (const name of ["kill -9", "a killed pane"]) {
      const pane = await startClaude(sandbox);
      const { id } = await phone.session({ pane: pane.id });
      const pid = await pane.pid();
      const kill = () =>
        name === "kill -9" ? process.kill(pid, "SIGKILL") : sandbox.tmux("kill-pane", "-t", pane.id);
      await after(name, kill, { id, pane: null, state: "ended" });
    }
    const [name, value] = times.reduce((worst, next) => (next[1] > worst[1] ? next : worst));
    yield {
      measure: `right state, slowest of ${times.length} changes (${name})`,
      value,
      unit: "ms",
      target: { atMost: 2000 },
    };
  } finally {
    await sandbox.dispose();
  }
}
