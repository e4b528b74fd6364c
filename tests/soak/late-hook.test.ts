import { expect, test } from "vitest";
import { LAG_MS } from "../../server/agents/claude/requests/judge.ts";
import { startDeck } from "../support/deck.ts";
import { sleep } from "../support/wait.ts";
import { openStage } from "./stage.ts";

test("of two hooks that a frozen server reads late, only the one whose dialog is still up gets a card", async () => {
  const { sandbox, server, phone } = await startDeck();
  const stages = [await openStage(sandbox, "answered"), await openStage(sandbox, "waiting")];
  for (const stage of stages) {
    stage.report("busy");
    await phone.session({ pane: stage.pane });
  }

  process.kill(server.pid(), "SIGSTOP");
  const [answered] = stages.map((stage, at) => {
    stage.show(`touch ${at}`);
    stage.report("waiting");
    return stage.hook("PermissionRequest", { tool_name: "Bash", tool_input: { command: `touch ${at}` } });
  });
  await sleep(2000);
  // A Yes in the terminal, which leaves the hook running.
  stages[0].show();
  stages[0].report("busy");
  await sleep(2000 + LAG_MS);
  process.kill(server.pid(), "SIGCONT");

  expect(await answered.printed).toBe("");
  await expect.poll(phone.inbox).toMatchObject([{ title: "Bash: touch 1", path: "direct" }]);
  expect(
    (await phone.get("/api/history")).body.prompts.filter(({ title }) => title.includes("touch 0")),
  ).toEqual([]);
});
