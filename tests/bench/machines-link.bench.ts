import { EventEmitter } from "node:events";
import { join } from "node:path";
import { spawn } from "node-pty";
import { startFleet } from "../support/fleet.ts";
import { startMachines } from "../support/machines.ts";
import { speakFrames, terminalSocket } from "../support/terminal-client.ts";
import { sleep, until } from "../support/wait.ts";
import { numbered } from "./desk.ts";
import { type Figure, medians } from "./figure.ts";
import { clientOver, ECHO, echoOf, PROMPT } from "./terminal-rig.ts";

const ROUND_TRIP_MS = 20;
const IDLE_S = 60;
const KEYS = 300;

export default async function* (): AsyncIterable<Figure> {
  const { home, far, dispose } = await startMachines({
    count: 2,
    direction: ["add", "join"],
    delayMs: ROUND_TRIP_MS,
  });
  try {
    const [added, joined] = far;
    for (const { sandbox } of far) await startFleet(sandbox, numbered(20), "idle");
    await until(async () => (await home.phone.sessions()).length === 40);
    const page = home.phone.socket("/api/link");
    await sleep(5000);
    const bytes = () => far.map(({ link: { proxy } }) => proxy.bytes.up + proxy.bytes.down);
    const before = bytes();
    await sleep(IDLE_S * 1000);
    yield {
      measure: "an idle machine of 20 sessions, both ways as ssh sends it",
      value: Math.max(...bytes().map((after, at) => after - before[at])) / IDLE_S,
      unit: "bytes a second",
      target: { atMost: 100 },
    };
    page.terminate();

    async function launch({ name, sandbox }: typeof added) {
      const started = { machine: name, cwd: sandbox.project, command: ECHO };
      return (await home.phone.post("/api/sessions", started)).body.session;
    }

    async function throughHome(machine: typeof added) {
      const output = new EventEmitter();
      const socket = terminalSocket(home.phone, (await launch(machine)).id, { columns: 120, rows: 41 });
      const frames = speakFrames(socket, (data) => output.emit("data", data));
      const client = clientOver(socket, frames.type, output);
      await client.sees(PROMPT);
      return client;
    }

    async function bySsh() {
      const attach = `tmux -u -S ${added.sandbox.tmuxSocket} attach -t ${(await launch(added)).pane}`;
      const ssh = spawn(join(home.sandbox.bin, "ssh"), ["-t", "-e", "none", added.name, attach], {
        env: home.sandbox.env,
        cols: 120,
        rows: 41,
      });
      home.sandbox.onDispose(() => ssh.kill());
      const output = Object.assign(new EventEmitter(), { terminate: () => ssh.kill() });
      ssh.onData((data) => output.emit("data", Buffer.from(data)));
      ssh.onExit(() => output.emit("close"));
      const client = clientOver(output, (keys) => ssh.write(keys), output);
      await client.sees(PROMPT);
      return client;
    }

    const clients = [await bySsh(), await throughHome(added), await throughHome(joined)];
    await sleep(1500);
    const [ssh, ...echoes] = await medians(KEYS, ...clients.map(echoOf));
    for (const [at, how] of ["added", "joined"].entries()) {
      yield {
        measure: `key echo on a machine that was ${how}, at a round trip of ${ROUND_TRIP_MS} ms`,
        value: echoes[at],
        unit: "ms",
        against: { name: "ssh to its tmux", value: ssh },
        target: { times: 1.2 },
      };
    }
  } finally {
    await dispose();
  }
}
