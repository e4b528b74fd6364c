import { startClaude } from "../support/claude.ts";
import { bash } from "../support/model.ts";
import { createSandbox, type Sandbox } from "../support/sandbox.ts";
import { startServer } from "../support/server.ts";
import { type Figure, median } from "./figure.ts";

const CALLS_PER_TURN = 10;
const TURNS = 6;

const words = (count: number, name: (at: number) => string) =>
  Array.from({ length: count }, (_, at) => name(at));

const RULES = [
  ...[
    "rm -rf",
    "git push --force",
    "git reset --hard",
    "npm publish",
    "sudo",
    ...words(10, (at) => `tool${at} deploy`),
  ].map((pattern) => ["deny", "Bash", pattern]),
  ...words(5, (at) => `git push origin release-${at}`).map((pattern) => ["ask", "Bash", pattern]),
  ...[".env", "*.pem", "~/.ssh", ...words(7, (at) => `secrets/key-${at}`)].map((pattern) => [
    "deny",
    "Read",
    pattern,
  ]),
  ...words(10, (at) => `config/prod-${at}.json`).map((pattern) => ["deny", "Edit", pattern]),
  ...words(10, (at) => `npm run task-${at} *`).map((pattern) => ["allow", "Bash", pattern]),
];

/** Gives a turn's times from the model's reply with a call to its next request, which has the result. */
async function timerIn(sandbox: Sandbox) {
  sandbox.write(`${sandbox.project}/notes.txt`, "Notes\n");
  const pane = await startClaude(sandbox, { args: [] });
  let turn = 0;
  return async () => {
    const times: number[] = [];
    const cue = `Turn ${++turn}.`;
    const finished = new Promise<void>((resolve) => {
      const steps = Array.from({ length: CALLS_PER_TURN + 1 }, (_, at) => () => {
        times.push(performance.now());
        if (at < CALLS_PER_TURN) return bash("cat notes.txt");
        resolve();
        return { text: `Finished ${turn}.` };
      });
      sandbox.model.script(cue, ...steps);
    });
    await pane.prompt(cue);
    await finished;
    await pane.sees(`Finished ${turn}.`);
    return times.slice(1).map((time, at) => time - (times[at] ?? 0));
  };
}

export default async function* (): AsyncIterable<Figure> {
  const [hooked, bare] = [await createSandbox(), await createSandbox()];
  try {
    await hooked.pocketdeck("hooks", "install");
    const phone = await (await startServer(hooked)).pair();
    for (const [effect, tool, pattern] of RULES) await phone.post("/api/rules", { effect, tool, pattern });
    const { length } = (await phone.get("/api/rules")).body.rules;
    const [withHooks, without] = [await timerIn(hooked), await timerIn(bare)];
    const [slow, fast]: number[][] = [[], []];
    for (let turn = 0; turn < TURNS; turn++) {
      slow.push(...(await withHooks()));
      fast.push(...(await without()));
    }
    yield {
      measure: `a tool call with the hooks and ${length} rules`,
      value: median(slow),
      unit: "ms",
      against: { name: "one with no hooks", value: median(fast) },
      target: { times: 1.8 },
    };
  } finally {
    await hooked.dispose();
    await bare.dispose();
  }
}
