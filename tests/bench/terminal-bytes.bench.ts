import { readFileSync } from "node:fs";
import { join } from "node:path";
import { bash, type Reply, tool } from "../support/model.ts";
import { ROOT } from "../support/sandbox.ts";
import { sleep, until } from "../support/wait.ts";
import type { Figure } from "./figure.ts";
import { withRig } from "./terminal-rig.ts";

/** Three seconds of thought, then about fifty tokens a second. */
const afterThinking = (reply: Reply) => () => sleep(3000).then(() => ({ ...reply, wordEveryMs: 25 }));

/** Both relays show the same pane through one turn of the real Claude Code, and a proxy records each. */
export default withRig<Figure>(async function* ({ sandbox, launch, pocketdeck, ttyd }) {
  const source = readFileSync(join(ROOT, "server", "terminal", "relay.ts"), "utf8");
  const file_path = sandbox.write(join(sandbox.project, "relay.ts"), source);
  sandbox.model.script(
    "Tune the relay",
    afterThinking({ text: "I will read the relay first.", ...tool("Read", { file_path }) }),
    afterThinking(tool("Edit", { file_path, old_string: "export class Relay", new_string: "class Relay" })),
    afterThinking(bash("ls -l /usr/bin | head -40")),
    afterThinking({ text: `${readFileSync(join(ROOT, "LICENSE"), "utf8")}\nThat is all.` }),
  );
  const pane = await launch(["claude", "--permission-mode", "acceptEdits", "--allowedTools", "Bash"]);
  await pane.sees("accept edits");
  const ways = [await pocketdeck(pane, {}), await ttyd(pane, {})];
  for (const way of ways) await way.connect().sees("accept");
  await sleep(2000);

  const before = ways.map((way) => way.bytes());
  await pane.prompt("Tune the relay");
  await until(async () => /That\sis\sall/.test(await pane.screen()), { timeoutMs: 60_000, everyMs: 250 });
  await sleep(1000);
  const [value, peer] = ways.map((way, at) => (way.bytes() - before[at]) / 1000);
  yield {
    measure: "bytes to the page for a Claude Code turn",
    value,
    unit: "KB",
    against: { name: "ttyd", value: peer },
    target: { times: 0.17 },
  };
});
