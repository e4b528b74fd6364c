import { expect, test } from "vitest";
import { gated, startWithClaude } from "../../support/asking.ts";
import { bash } from "../../support/model.ts";
import { until } from "../../support/wait.ts";

test("the history says which way the terminal answered, and a trial counts that answer", async () => {
  const { sandbox, phone, pane, play, state, made } = await startWithClaude();
  const answers = async () => (await phone.get("/api/history")).body.prompts.map(({ answer }) => answer);
  await play(bash(gated("go", "one")), bash("touch two"));
  await phone.item("touch one");
  await pane.choose("1");
  await until(async () => (await answers()).length);
  expect(await answers()).toEqual(["Answered in the terminal"]);
  sandbox.write(`${sandbox.project}/go`, "");
  await phone.item("touch two");
  await pane.choose("Escape");
  await state("idle");
  await expect.poll(answers).toEqual(["Denied in the terminal", "Allowed in the terminal"]);
  const trial = await phone.post("/api/rules/trial", { effect: "allow", tool: "Bash", pattern: "touch *" });
  expect(trial.body.conflicts).toBe(1);

  // Stopping a command that has begun is no denial of it.
  await play(bash(`touch begun; ${gated("never", "three")}`));
  await phone.item("touch begun");
  await pane.choose("1");
  await until(() => made("begun"));
  await pane.press("Escape");
  await state("idle");
  expect(await answers()).toHaveLength(3);
  expect((await answers())[0]).not.toContain("Denied");
});
