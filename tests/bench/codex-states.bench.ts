import { startPane } from "../support/claude.ts";
import { codexPane, startCodex } from "../support/codex.ts";
import { bash, type Step } from "../support/model.ts";
import { createSandbox } from "../support/sandbox.ts";
import { startServer } from "../support/server.ts";
import { sleep } from "../support/wait.ts";
import { type Figure, timed } from "./figure.ts";

/** Codex holds back a dialog for a second after the person has typed. */
const PAUSE_MS = 1200;

/** The time from each thing done to a real Codex until the API shows the right state. */
export default async function* (): AsyncIterable<Figure> {
  const sandbox = await createSandbox({ codex: true });
  try {
    const server = await startServer(sandbox);
    const phone = await server.pair();
    const shell = codexPane(await startPane(sandbox, ["sh"]));
    const times: [string, number][] = [];
    async function after(name: string, act: () => unknown, expected: object) {
      await sleep(PAUSE_MS);
      await act();
      times.push([name, await timed(() => phone.session({ pane: shell.id, agent: "codex", ...expected }))]);
    }
    const say =
      (cue: string, ...steps: Step[]) =>
      () => {
        sandbox.model.script(cue, ...steps);
        return shell.prompt(cue);
      };
    // From when its prompt is drawn: before that, it has no thread.
    const launch = (command: string) => async () => {
      await shell.press(`clear; ${command}`, "Enter");
      await shell.sees("for agents");
    };
    const [waiting, working, idle] = [{ state: "waiting" }, { state: "working" }, { state: "idle" }];
    const slowly = () => sleep(4000, { text: "There." });

    await after("a start", launch("codex"), idle);
    await after("a dialog", say("First", bash("sleep 3 && touch a")), waiting);
    await after("Yes", () => shell.choose("y"), working);
    await after("a turn's end", () => shell.sees("Done."), idle);
    await after("a dialog", say("Second", bash("touch b")), waiting);
    await after("Esc in a dialog", () => shell.choose("Escape"), idle);
    await after("a prompt", say("Slowly", slowly), working);
    await after("Esc in a turn", () => shell.press("Escape"), idle);
    await after("a failure", say("Too much", { status: 500 }), { state: "error" });
    await after("a restart", () => server.stop("SIGKILL").then(server.start), { state: "error" });
    await after("/new", say("/new"), { title: "app", ...idle });
    await after("a prompt", say("Hello"), { title: "Hello", ...idle });
    const { id } = await phone.session({ pane: shell.id });
    await after("/quit", say("/quit"), { id, state: "ended" });
    await after("resume", launch("codex resume --last"), { title: "Hello", ...idle });

    for (const name of ["kill -9", "a killed pane"]) {
      const pane = await startCodex(sandbox);
      const session = await phone.session({ pane: pane.id, agent: "codex" });
      const pid = await pane.pid();
      const kill = () =>
        name === "kill -9" ? process.kill(-pid, "SIGKILL") : sandbox.tmux("kill-pane", "-t", pane.id);
      await after(name, kill, { id: session.id, pane: null, state: "ended" });
    }
    const [name, value] = times.reduce((worst, next) => (next[1] > worst[1] ? next : worst));
    yield {
      measure: `right state of Codex, slowest of ${times.length} changes (${name})`,
      value,
      unit: "ms",
      target: { atMost: 2000 },
    };
  } finally {
    await sandbox.dispose();
  }
}
