import { spawn } from "node:child_process";
import { once } from "node:events";
import { CLI, createSandbox } from "../support/sandbox.ts";
import { BARE_NODE, type Figure, medians, timeBareNode, timed } from "./figure.ts";

const ROUNDS = 15;

export default async function* (): AsyncIterable<Figure> {
  const sandbox = await createSandbox();

  /** From starting the process to the first reply of /api/health. */
  async function timeLaunch(): Promise<number> {
    let server: ReturnType<typeof spawn>;
    const elapsed = await timed(async () => {
      server = spawn(process.execPath, [CLI, "up", "--port", "0"], { env: sandbox.env });
      const [line] = await once(server.stdout, "data");
      const reply = await fetch(`${/http:\S+/.exec(line)?.[0]}/api/health`);
      if (!(await reply.json()).ok) throw new Error("The server is not healthy.");
    });
    server.kill();
    await once(server, "exit");
    return elapsed;
  }

  try {
    await sandbox.pocketdeck("hooks", "install");
    await sandbox.tmux("new-session", "-d");
    const [value, floor] = await medians(ROUNDS, timeLaunch, timeBareNode);
    const against = { name: BARE_NODE, value: floor };
    yield { measure: "launch to serving", value, unit: "ms", against, target: { times: 15 } };
  } finally {
    await sandbox.dispose();
  }
}
