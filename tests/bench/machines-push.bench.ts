import { readFileSync } from "node:fs";
import { join } from "node:path";
import { startClaude } from "../support/claude.ts";
import { startMachines } from "../support/machines.ts";
import { bash } from "../support/model.ts";
import { startPushService } from "../support/push-service.ts";
import { createSandbox, type Sandbox } from "../support/sandbox.ts";
import { sleep } from "../support/wait.ts";
import { type Figure, medians } from "./figure.ts";

const ROUND_TRIP_MS = 20;
const ROUNDS = 21;

export default async function* (): AsyncIterable<Figure> {
  const first = await createSandbox();
  const pushes = (await startPushService(first)).subscribe();
  const { home, far, dispose } = await startMachines({
    delayMs: ROUND_TRIP_MS,
    sandbox: async (index) => (index ? createSandbox() : first),
  });
  try {
    const { phone } = home;
    await phone.post("/api/push/subscription", pushes.subscription);
    let turn = 0;

    async function dialogToPush(sandbox: Sandbox) {
      const pane = await startClaude(sandbox);
      const sessionFile = join(sandbox.claudeDir, "sessions", `${await pane.pid()}.json`);
      return async () => {
        await phone.session({ cwd: sandbox.project, state: "idle" });
        const name = `file-${++turn}.txt`;
        sandbox.model.script(`Make ${name}`, bash(`touch ${name}`));
        await pane.prompt(`Make ${name}`);
        // Polling meanwhile would compete with what is measured.
        await sleep(1500);
        const item = await phone.item(name);
        let push = await pushes.next();
        while (!push.text.includes(item.id)) push = await pushes.next();
        const shownAt = JSON.parse(readFileSync(sessionFile, "utf8")).statusUpdatedAt;
        await phone.answer(item, { decision: "allow" });
        return push.at - shownAt;
      };
    }

    const [own, other] = await medians(
      ROUNDS,
      await dialogToPush(home.sandbox),
      await dialogToPush(far[0].sandbox),
    );
    yield {
      measure: `dialog on another machine to its push, at a round trip of ${ROUND_TRIP_MS} ms`,
      value: other,
      unit: "ms",
      against: { name: "the home's own", value: own },
      target: { plus: ROUND_TRIP_MS },
    };
  } finally {
    await dispose();
  }
}
