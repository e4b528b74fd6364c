import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { button, checkScreen, openTab, sees, startBrowser } from "../support/browser.ts";
import { DEVICE_CHECK } from "../support/loop.ts";
import { ROOT } from "../support/sandbox.ts";
import { startLoopDeck } from "./setup.ts";

const ROUND = "_bus/tickets/001-list/round-1";
const FINDING = "Where? Decided: On disk";

test("a _bus of the first release opens on the glance and the loop's page, which keep up with it", async () => {
  const { sandbox, server, loop } = await startLoopDeck({ branch: "elsewhere" });
  const { question, ...check } = DEVICE_CHECK;
  const options = ["Fail", "Pass"].map((label) => ({ label, cost: "", effect: label.toLowerCase() }));
  const photo = `${ROUND}/attachments/abc-stutter.png`;
  sandbox.write(join(loop.repo, photo), readFileSync(join(ROOT, "web/public/icon-192.png")));
  loop.write("_bus/tickets/001-list/ticket.md", "Speed up the list");
  loop.write(`${ROUND}/round.json`, '{"base": null, "commits": [], "data": [], "verdict": "accept"}');
  loop.write(`${ROUND}/instruction.md`, `## Acceptance criteria\n\n- Fast\n- From the person: ${FINDING}\n`);
  loop.write(
    `${ROUND}/gates.md`,
    `## Where?\n\n**On disk**, by iPhone, 2026-01-05T03:04:05.000Z\n\nAttached: ${photo}\n`,
  );
  const gate = { kind: "device", question, check, options };
  const baton = { version: 1, ticket: "001-list", owner: "human", state: "review_requested", round: 1 };
  loop.write("_bus/state.json", JSON.stringify({ ...baton, gate, findings: [FINDING] }));
  await loop.gate(question);

  const browser = await startBrowser();
  const [phone, desk] = [
    await browser.paired(server, "full"),
    await browser.paired(server, "full", "desktop"),
  ];
  await openTab(phone, "Glance");
  await sees(phone.locator(".wall > :first-child"), question);
  await checkScreen(phone, "glance-gate");
  await phone.locator(".wall > :first-child").tap();
  await phone.waitForURL(/\/inbox\/\w+/);

  const clock = await desk.context().newCDPSession(desk);
  await clock.send("Emulation.setTimezoneOverride", { timezoneId: "Asia/Seoul" });
  await desk.goto(`${server.url}/loops/${loop.id}`);
  await sees(desk, "Not checked yet");
  await expect.poll(() => desk.getByAltText("stutter.png").evaluate((image) => image.naturalWidth)).toBe(192);
  await desk.getByText("gates", { exact: true }).click();
  await sees(desk, /by iPhone, Jan 5.*12:04/);
  await desk.getByText("instruction", { exact: true }).click();
  await sees(desk, `From the person: ${FINDING}`);
  await checkScreen(desk, "loop-page-desktop");

  await button(desk, "Withdraw…").click();
  await button(desk, "Withdraw it").click();
  await desk.getByText(`From the person: ${FINDING}`).waitFor({ state: "detached" });
  expect(loop.baton().findings).toEqual([]);
  loop.write(`${ROUND}/instruction.md`, "Edited at the desk");
  await sees(desk, "Edited at the desk");

  await phone.goto(`${server.url}/loops/${loop.id}`);
  await sees(phone, "No test command is set");
  await button(phone, "Config…").tap();
  const config = phone.getByLabel("config.jsonc");
  await expect.poll(() => config.inputValue()).toContain("elsewhere");
  await config.fill('{"tset": {}}');
  await button(phone, "Save").tap();
  await sees(phone, '"tset": no such key');
  await checkScreen(phone, "loop-config");
  await config.fill('{"branch": "elsewhere", "test": {"command": "npm test"}}');
  await button(phone, "Save").tap();
  await phone.getByText("No test command is set").waitFor({ state: "detached" });
  expect(loop.read("_bus/config.jsonc")).toContain("npm test");

  await loop.order("stop");
  await button(phone, "New ticket…").tap();
  await sees(phone, "001-list is not finished");
  await phone.getByLabel("What should be done?").fill("Another");
  await checkScreen(phone, "loop-new-ticket");
  await button(phone, "Start").tap();
  await loop.gate("elsewhere");
  await loop.order("stop");
  await phone.getByText("Unfinished").tap();
  await phone.getByText("Ticket", { exact: true }).tap();
  await sees(phone, "Speed up the list");
  await checkScreen(phone, "loop-earlier-ticket");
  await button(phone, "Reopen").tap();
  await sees(phone, "Resume for the review of round 1.");
  await sees(phone, "Not checked yet");
  expect(loop.baton().checks).toMatchObject([{ question, steps: check }]);
  expect(loop.read(`${ROUND}/gates.md`)).toMatch(/On disk.*Withdrawn.*Stop/s);
});
