import { spawnSync } from "node:child_process";
import { readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { DEAF_MS } from "../../server/agents/claude/screen/screen.ts";
import { sitAt, startClaude } from "../support/claude.ts";
import { bash } from "../support/model.ts";
import { startPushService } from "../support/push-service.ts";
import { createSandbox } from "../support/sandbox.ts";
import { startServer } from "../support/server.ts";
import { sleep, until } from "../support/wait.ts";
import { BARE_NODE, type Figure, median, medians, timeBareNode, timed } from "./figure.ts";

const writtenAt = (path: string) => until(() => statSync(path).mtimeMs, { everyMs: 20 });

export default async function* (): AsyncIterable<Figure> {
  const sandbox = await createSandbox();
  try {
    const pushes = (await startPushService(sandbox)).subscribe();
    const notified = join(sandbox.root, "notified");
    const ownHook = {
      matcher: "permission_prompt",
      hooks: [{ type: "command", command: `touch ${notified}` }],
    };
    const settings = sandbox.write(
      join(sandbox.claudeDir, "settings.json"),
      JSON.stringify({ hooks: { Notification: [ownHook] } }),
    );
    await sandbox.pocketdeck("hooks", "install");
    const phone = await (await startServer(sandbox)).pair();
    await phone.post("/api/push/subscription", pushes.subscription);
    const pane = await startClaude(sandbox);
    const pid = await pane.pid();
    const sessionFile = () =>
      JSON.parse(readFileSync(join(sandbox.claudeDir, "sessions", `${pid}.json`), "utf8"));

    let turn = 0;
    async function ask() {
      await phone.session({ state: "idle" });
      const name = `file-${++turn}.txt`;
      sandbox.model.script(`Make ${name}`, bash(`touch ${name}`));
      await pane.prompt(`Make ${name}`);
      // Polling meanwhile would compete with what is measured.
      await sleep(1000);
      const item = await phone.item(name);
      const shownAt = await until(() => sessionFile().status === "waiting" && sessionFile().statusUpdatedAt);
      return { item, shownAt, path: join(sandbox.project, name) };
    }

    const toPush: number[] = [];
    const toNotification: number[] = [];
    for (let round = 0; round < 5; round++) {
      const { item, shownAt } = await ask();
      toPush.push((await pushes.next()).at - shownAt);
      toNotification.push((await writtenAt(notified)) - shownAt);
      rmSync(notified);
      await phone.answer(item, { decision: "allow" });
    }
    yield {
      measure: "dialog shown to push received, with the wait for other hooks",
      value: median(toPush),
      unit: "ms",
      against: { name: "Claude Code's own notification", value: median(toNotification) },
      target: { times: 0.1 },
    };

    const desk = await sitAt(sandbox, pane);
    const untilRunning = (answer: (item: { id: string }) => unknown) => async () => {
      const { item, path } = await ask();
      await sleep(DEAF_MS);
      const start = Date.now();
      await answer(item);
      return (await writtenAt(path)) - start;
    };
    const [byPhone = 0, byKey = 0] = await medians(
      7,
      untilRunning((item) => phone.answer(item, { decision: "allow" })),
      untilRunning(() => desk.write("1")),
    );
    const key = { name: "the key in the terminal", value: byKey };
    yield {
      measure: "answer sent to tool running",
      value: byPhone,
      unit: "ms",
      against: key,
      target: { plus: 100 },
    };

    await phone.session({ state: "idle" });
    const { command } = JSON.parse(readFileSync(settings, "utf8")).hooks.PreToolUse[0].hooks[0];
    const env = { ...sandbox.env, CLAUDE_PID: String(pid) };
    const event = { hook_event_name: "PreToolUse", session_id: sessionFile().sessionId, tool_name: "Bash" };
    const input = JSON.stringify({ ...event, tool_input: { command: "ls" } });
    const [hook = 0, node = 0] = await medians(
      60,
      () => timed(() => spawnSync("sh", ["-c", command], { env, input })),
      timeBareNode,
    );
    yield {
      measure: "one hook call",
      value: hook,
      unit: "ms",
      against: { name: BARE_NODE, value: node },
      target: { times: 0.6 },
    };
  } finally {
    await sandbox.dispose();
  }
}
