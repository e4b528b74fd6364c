import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { gated, startWithClaude } from "../../support/asking.ts";
import { button, checkScreen, SIZES, sees, startBrowser } from "../../support/browser.ts";
import { MANUAL } from "../../support/claude.ts";
import { bash, tool } from "../../support/model.ts";
import { until } from "../../support/wait.ts";
import { reply } from "./records.ts";
import { transcriptPath } from "./transcripts.ts";

const HOSTILE = `<img src="/leak" onerror="document.title='ran'"> ![pixel](/leak) [tap](javascript:alert(1))`;
const lines = (from: number) => Array.from({ length: 200 }, (_, at) => reply(`Line ${from + at}.`)).join("");

test("a phone reads a conversation as it happens, answers in it and replies", async () => {
  const args = [...MANUAL, "--allowedTools", "Edit,Agent"];
  const { sandbox, server, phone, model, pane, play, state, made } = await startWithClaude({ args });
  const { id } = await state("idle");
  const page = await (await startBrowser()).paired(server);
  const requested: string[] = [];
  page.on("request", (request) => requested.push(request.url()));
  await page.goto(`${server.url}/sessions/${id}`);
  const conversation = page.getByRole("region", { name: "Conversation" });
  await sees(conversation, "Nothing has been said yet");

  const file_path = sandbox.write(join(sandbox.project, "port.ts"), "export const port = 80;\n");
  model.script("Find the callers", bash("ls"), { text: "Only main.ts calls it." });
  await play(
    { text: "I will **move the port**:\n\n- read `port.ts`\n- change it", ...tool("Read", { file_path }) },
    tool("Edit", { file_path, old_string: "80", new_string: "7420" }),
    bash("ls missing"),
    tool("Agent", {
      description: "Look around",
      prompt: "Find the callers",
      subagent_type: "general-purpose",
    }),
    { text: HOSTILE },
  );
  await sees(conversation, "<img src=");
  expect(await conversation.locator("strong").textContent()).toBe("move the port");
  expect(await conversation.locator("img, a").count()).toBe(0);
  await sees(conversation, "1 failed");
  await conversation.getByText("Read 1 file, edited 1, started 1 subagent").click();
  await sees(conversation, /^Failed$/);
  await conversation.getByText("Edit: port.ts").click();
  await sees(conversation.locator('[data-sign="+"]'), "export const port = 7420;");
  await conversation.getByText("Agent: Look around").click();
  await sees(conversation.locator(".subagent"), "Only main.ts calls it.");
  await state("idle");
  await checkScreen(page, "conversation-phone");

  model.script("테스트도 돌려줘", bash(gated("go", "tested")), { text: "All tests pass." });
  await page.getByLabel("Prompt", { exact: true }).fill("테스트도 돌려줘");
  await button(page, "Send").click();
  await button(page, "Allow").waitFor();
  await checkScreen(page, "conversation-card-phone");
  await button(page, "Allow").click();
  await button(page, "Activity").click();
  const activity = page.getByRole("region", { name: "Activity", exact: true });
  await sees(activity.getByRole("listitem").filter({ hasText: "until [ -e go ]" }), /^\d+ s$/);
  await button(page, "Check").click();
  await sees(activity, "None is set up for this folder.");
  await checkScreen(page, "activity-phone");
  sandbox.write(join(sandbox.project, "go"), "");
  await sees(activity, "All tests pass.");
  expect(made("tested")).toBe(true);
  for (const size of ["tablet", "desktop", "phone"] as const) {
    await page.setViewportSize(SIZES[size].viewport);
    await page.getByRole("heading", { level: size === "desktop" ? 2 : 1, name: "Turn 1." }).waitFor();
    await sees(activity, "All tests pass.");
    if (size === "phone") await button(page, "Conversation").click();
    else await checkScreen(page, `activity-${size}`);
  }
  await sees(conversation, "테스트도 돌려줘");

  // A long conversation opens at its end, and earlier messages do not move what is being read.
  await state("idle");
  const { transcript } = (await phone.get(`/api/sessions/${id}/conversation`)).body;
  appendFileSync(transcriptPath(sandbox, transcript), lines(0));
  const topOf = async (text: string) => (await conversation.getByText(text).boundingBox())?.y as number;
  await until(async () => (await topOf("Line 199.")) < SIZES.phone.viewport.height);
  await conversation.evaluate((scroller) => scroller.scrollTo(0, 0));
  await button(page, "Go to the latest message").waitFor();
  const before = await topOf("Line 121.");
  await button(page, "Show earlier messages").click();
  await sees(conversation, "Line 100.");
  await until(async () => Math.abs((await topOf("Line 121.")) - before) < 2);

  appendFileSync(transcriptPath(sandbox, transcript), lines(200));
  await sees(conversation, "Line 399.");
  expect(Math.abs((await topOf("Line 121.")) - before)).toBeLessThan(2);

  await pane.prompt("/clear");
  await until(async () => !(await conversation.getByText("Line 199.").count()));
  expect(requested.filter((url) => url.includes("leak"))).toEqual([]);

  await page.setViewportSize(SIZES.desktop.viewport);
  await page.getByRole("heading", { level: 2 }).first().click();
  await page.keyboard.press("Alt+Shift+KeyN");
  const dialog = page.getByRole("dialog", { name: "Resume a conversation" });
  await dialog.getByLabel("Search by title").fill(" TURN ");
  await dialog.getByRole("button", { name: "Turn 1." }).waitFor();
  await checkScreen(page, "resume-desktop");
  await dialog.getByRole("button", { name: "Turn 1." }).click();
  await page.waitForURL((url) => !url.pathname.includes(id));
  expect(await phone.sessions()).toHaveLength(2);
});
