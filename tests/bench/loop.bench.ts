import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ACCEPT, createLoop, DEVICE_CHECK, returns, SUBSCRIBER, USUAL } from "../support/loop.ts";
import { createSandbox, ROOT } from "../support/sandbox.ts";
import { startServer } from "../support/server.ts";
import { sleep } from "../support/wait.ts";
import { BARE_NODE, type Figure, medians, timeBareNode } from "./figure.ts";

const FILES = 5000;
const IDLE_MS = 15_000;

/** Hand-overs between real Claude Codes, timed by a probe on the server's child processes; then idle loops. */
export default async function* (): AsyncIterable<Figure> {
  const sandbox = await createSandbox({ env: SUBSCRIBER });
  try {
    const probe = `--require ${JSON.stringify(join(ROOT, "tests/support/spawn-probe.cjs"))}`;
    const server = await startServer({ ...sandbox, env: { ...sandbox.env, NODE_OPTIONS: probe } });
    const phone = await server.pair();
    const notes = (): { event: string; at: number; command: string }[] =>
      JSON.parse(
        `[${readFileSync(join(sandbox.home, "spawns.jsonl"), "utf8").trim().replaceAll("\n", ",")}]`,
      );
    const roles = (event: string) =>
      notes().flatMap((note) => (note.event === event && note.command.endsWith("--print") ? note.at : []));

    for (let file = 0; file < FILES; file++)
      sandbox.write(join(sandbox.project, `src/${file % 50}/${file}.txt`), `${file}`);
    const loop = await createLoop(sandbox, phone, { waitFor: ["xcodebuild"] });
    const results = { ...USUAL, review: { ...ACCEPT, deviceCheck: DEVICE_CHECK } };
    for (const [stage, result] of Object.entries(results))
      sandbox.model.script(`This run: the ${stage} `, returns(result));
    const releases = [
      (gate) => phone.answer(gate, { option: "Fail" }),
      () => loop.cli("release", "fail"),
      () => loop.edit((baton) => ({ ...baton, gate: { ...baton.gate, answer: "Fail" } })),
    ];
    const releasedAt: number[] = [];
    const gateOf = (round: number) => loop.when(({ baton }) => baton.round === round).then(() => loop.gate());
    await loop.start();
    for (const [at, release] of releases.entries()) {
      const gate = await gateOf(at + 1);
      releasedAt.push(Date.now());
      await release(gate);
    }
    await gateOf(releases.length + 1);

    const [starts, exits] = [roles("spawn"), roles("exit")];
    const handOvers = starts.flatMap((start, at) => (at % 4 ? start - exits[at - 1] : []));
    const [bare] = await medians(5, timeBareNode);
    const timing = { unit: "ms", against: { name: BARE_NODE, value: bare }, target: { atMost: 1000 } };
    if (handOvers.length !== 12) throw new Error(`The probe saw ${starts.length} roles, not 16.`);
    yield {
      measure: "a role's exit to the next one's start, slowest of 12",
      value: Math.max(...handOvers),
      ...timing,
    };
    for (const [at, way] of ["from a device", "by the command", "by a hand edit"].entries())
      yield {
        measure: `a release ${way} to the next role's start`,
        value: starts[4 * (at + 1)] - releasedAt[at],
        ...timing,
      };

    await createLoop(sandbox, phone, {}, "ready");
    const resting = await createLoop(sandbox, phone, {}, "resting");
    sandbox.model.script("This run: the design ", { status: 429 });
    await resting.start();
    await resting.when(({ activity }) => activity?.kind === "resting");
    const [since, asked] = [Date.now(), sandbox.model.requests.length];
    await sleep(IDLE_MS);
    // The server asks tmux about sessions, with or without a loop.
    const started = notes().filter(
      ({ event, at, command }) => event === "spawn" && at > since && !/^\S*tmux /.test(command),
    );
    const idle = `in ${IDLE_MS / 1000} s by three idle loops (ready, gated, resting)`;
    yield { measure: `processes started ${idle}`, value: started.length, unit: "", target: { atMost: 0 } };
    yield {
      measure: `model requests ${idle}`,
      value: sandbox.model.requests.length - asked,
      unit: "",
      target: { atMost: 0 },
    };
  } finally {
    await sandbox.dispose();
  }
}
