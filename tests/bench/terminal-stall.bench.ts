import { sleep } from "../support/wait.ts";
import type { Figure } from "./figure.ts";
import { FLOOD, PROMPT, SHELL, withRig } from "./terminal-rig.ts";

export default withRig<Figure>(
  async function* ({ sandbox, server, launch, pocketdeck }) {
    const residentMb = async () =>
      Number((await sandbox.run("ps", ["-o", "rss=", "-p", String(server.pid())])).stdout) / 1024;
    const pane = await launch(SHELL);
    const viewer = (await pocketdeck(pane)).connect();
    await viewer.sees(PROMPT);
    viewer.stall();
    await sleep(2000);

    const before = await residentMb();
    let peak = before;
    await pane.press(FLOOD, "Enter");
    for (const end = Date.now() + 60_000; Date.now() < end; await sleep(1000)) {
      peak = Math.max(peak, await residentMb());
    }
    await pane.press("C-c");
    const caughtUp = viewer.sees(PROMPT);
    viewer.stall(false);
    await caughtUp;
    yield {
      measure: "server growth at its peak, with a viewer stalled through a 60 s flood",
      value: peak - before,
      unit: "MB",
      target: { atMost: 10 },
    };
  },
  { needsTtyd: false },
);
