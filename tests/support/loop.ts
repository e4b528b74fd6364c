import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { ItemOf } from "../../shared/inbox/contract.ts";
import type { Loop, Round, Run, Usage } from "../../shared/loop/contract.ts";
import { type ModelRequest, type Step, textOf, tool } from "./model.ts";
import { CLI, type Sandbox } from "./sandbox.ts";
import type { Client } from "./server.ts";
import { until } from "./wait.ts";

/** With the API key removed, a role signs in as a subscription does. */
export const SUBSCRIBER = { CLAUDE_CODE_OAUTH_TOKEN: "dummy-token", CLAUDE_CODE_MAX_RETRIES: "0" };

export type StageName = "design" | "implementation" | "recount" | "review";

export const returns = (result: object) => tool("StructuredOutput", result);
export const DESIGN = { instruction: "Make it fast.", criteria: ["The median is under 100 ms"] };
export const REPORT = {
  report: "I added a cache.",
  conclusion: "The cache settles the matter for good.",
  criteria: "met",
  figures: [{ name: "Median", value: "80 ms", data: ["times.txt"] }],
};
export const RECOUNT = { recount: "Sorted the samples.", criteria: "met", figures: [] };
export const ACCEPT = { review: "It holds.", verdict: "accept", overturned: false };
export const REVISE = { review: "It does not hold.", verdict: "revise", overturned: true };
export const DEVICE_CHECK = {
  question: "Does the list scroll without a stutter?",
  input: "Flick the list of 500 photos, three times",
  screen: "The Library tab",
  log: "The frame times in Console",
  saveTo: "logs/frames.txt",
};
export const DECISION = {
  question: "Where should thumbnails be cached?",
  options: [
    { label: "In memory", cost: "About 80 MB more, and a cold start after each launch." },
    { label: "On disk", cost: "One more round, for eviction." },
  ],
  recommendation: "On disk: older phones are short of memory.",
};
export const USUAL = { design: DESIGN, implementation: REPORT, recount: RECOUNT, review: ACCEPT };

/** A step that waits until the test lets it go on. */
export function held(step: Step) {
  let release = () => {};
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  let asked = false;
  return {
    async step(request: ModelRequest) {
      asked = true;
      await released;
      return typeof step === "function" ? step(request) : step;
    },
    reached: () => until(() => asked, { timeoutMs: 90_000 }),
    release: () => release(),
  };
}

/** Plays one step for each try at a run, and the last from then on. */
export function tries(...steps: Step[]): Step {
  return (request) => {
    const step = (steps.length > 1 ? steps.shift() : steps[0]) as Step;
    return typeof step === "function" ? step(request) : step;
  };
}

export const cueOf = (stage: StageName, round = 1) => `This run: the ${stage} of round ${round}.`;

/** A git repo with a remote and a loop, whose roles do the usual unless they are given a script. */
export async function createLoop(sandbox: Sandbox, phone: Client, config: object = {}, name = "app") {
  const repo = sandbox.folder(name);
  const remote = join(sandbox.root, `${name}.git`);
  const git = async (...args: string[]) => (await sandbox.run("git", args, { cwd: repo })).stdout.trim();
  const cli = (...args: string[]) => sandbox.run(process.execPath, [CLI, "loop", ...args], { cwd: repo });
  const write = (path: string, text: string, mode?: number) => sandbox.write(join(repo, path), text, mode);
  const read = (path: string) => readFileSync(join(repo, path), "utf8");

  sandbox.write(join(sandbox.home, ".gitconfig"), "[user]\nname = Test\nemail = test@example.com\n");
  write("times.txt", "80\n");
  const setUp = `git init -q -b main && git add . && git commit -qm Begin && git init -q --bare "$0" &&
    git remote add origin "$0" && git push -q origin main && git switch -qc work`;
  await sandbox.run("sh", ["-c", setUp, remote], { cwd: repo });
  const configure = (values: object) => write("_bus/config.jsonc", JSON.stringify(values));
  configure(config);
  const { id } = (await phone.post("/api/loops", { repo })).body.loop as Loop;

  const script = (stage: StageName, round: number, ...steps: Step[]) =>
    sandbox.model.script(cueOf(stage, round), ...steps);
  for (const round of [1, 2, 3])
    for (const [stage, result] of Object.entries(USUAL)) script(stage as StageName, round, returns(result));

  const view = async (): Promise<Loop> =>
    (await phone.get("/api/loops")).body.loops.find((one: Loop) => one.id === id);
  const history = async (): Promise<{ runs: Run[]; rounds: Round[]; usage: Usage }> =>
    (await phone.get(`/api/loops/${id}/history`)).body;
  const order = (type: string, more = {}) => phone.post(`/api/loops/${id}/orders`, { type, ...more });
  const when = (holds: (loop: Loop) => unknown) =>
    until(
      async () => {
        const loop = await view();
        if (!holds(loop)) throw new Error(`Not ${holds}: ${JSON.stringify([loop, await history()])}`);
        return loop;
      },
      { timeoutMs: 120_000, everyMs: 100 },
    );
  /** Waits for a gate whose question holds `text`, and returns its inbox item. */
  async function gate(text = ""): Promise<ItemOf<"gate">> {
    const { itemId } = await when((loop) => loop.itemId && loop.baton.gate?.question.includes(text));
    const { item } = (await phone.get(`/api/inbox/${itemId}`)).body;
    // The baton moves a moment before an earlier gate's item is replaced.
    return item.detail.gate.question.includes(text) ? item : gate(text);
  }
  // A role outlives the server on purpose.
  sandbox.onDispose(() => order("stop").catch(() => {}));

  return {
    ...{ id, repo, remote, git, cli, read, write, configure, script, view, history, order, when, gate },
    start: (ticket = "Speed up the list") => order("start", { ticket }),
    baton: () => JSON.parse(read("_bus/state.json")),
    edit: (change: (baton) => object) =>
      write("_bus/state.json", JSON.stringify(change(JSON.parse(read("_bus/state.json"))))),
    done: () => when(({ baton }) => baton.state === "done"),
    outcomes: async () =>
      (await history()).runs.map(({ stage, outcome }) => `${stage.split("_")[0]} ${outcome}`),
    /** All that the model was sent in a run. */
    requests: (stage: StageName, round = 1): ModelRequest[] =>
      sandbox.model.requests.filter(({ messages }) =>
        messages.some((message) => textOf(message).includes(cueOf(stage, round))),
      ),
  };
}

export type TestLoop = Awaited<ReturnType<typeof createLoop>>;
