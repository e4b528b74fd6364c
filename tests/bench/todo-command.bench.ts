import { spawnSync } from "node:child_process";
import { CLI, createSandbox } from "../support/sandbox.ts";
import { SESSION, todoCommand } from "../todos/support.ts";
import { BARE_NODE, type Figure, medians, timeBareNode, timed } from "./figure.ts";

/** From launch to exit. Each run has a change to save. */
export default async function* (): AsyncIterable<Figure> {
  const sandbox = await createSandbox();
  try {
    const env = { ...sandbox.env, CLAUDE_CODE_SESSION_ID: SESSION };
    function todo(...args: string[]) {
      const { status, stderr } = spawnSync(process.execPath, [CLI, "todo", ...args], { env });
      if (status !== 0) throw new Error(String(stderr));
    }
    await todoCommand(sandbox)("set", "a", "b", "c", "d", "e", "f", "g");
    const [floor, value] = await medians(31, timeBareNode, () => {
      todo("doing", "2");
      return timed(() => todo("done", "2"));
    });
    const against = { name: BARE_NODE, value: floor };
    yield { measure: "pocketdeck todo done 2", value, unit: "ms", against, target: { times: 3 } };
  } finally {
    await sandbox.dispose();
  }
}
