import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { button, checkScreen, openTab, pairByLink, sees, startBrowser } from "../support/browser.ts";
import { deliverPush, supplySubscription } from "../support/browser-push.ts";
import { testSandbox } from "../support/deck.ts";
import {
  ACCEPT,
  createLoop,
  DECISION,
  DEVICE_CHECK,
  held,
  RECOUNT,
  REPORT,
  REVISE,
  returns,
  SUBSCRIBER,
  tries,
} from "../support/loop.ts";
import { bash } from "../support/model.ts";
import { startPushService } from "../support/push-service.ts";
import { ROOT } from "../support/sandbox.ts";
import { startServer } from "../support/server.ts";
import { startLoopDeck } from "./setup.ts";

const FINDING = "It stutters at the 200th photo";
const PHOTO = join(ROOT, "web/public/icon-192.png");
const round = (page: Page, number: number) => page.getByRole("listitem", { name: `Round ${number}` });

test("a ticket goes through an overturn and a failed device check to done, from the phone alone", async () => {
  const sandbox = await testSandbox({ env: SUBSCRIBER });
  const pushes = (await startPushService(sandbox)).subscribe();
  const [server, browser] = await Promise.all([startServer(sandbox), startBrowser({ serviceWorker: true })]);
  const loop = await createLoop(sandbox, await server.pair(), { test: { command: "sh measure.sh" } });
  loop.write("measure.sh", 'printf "%s\\n" "$@" > times.txt');
  const measure = (times: string, subject: string) => ({
    ...bash(`sh measure.sh ${times} && git commit -am '${subject}'`),
    text: "Measuring the list again.",
  });
  const reporting = held(returns(REPORT));
  loop.script("implementation", 1, measure("80 140 150", "Cache thumbnails"), returns(REPORT));
  loop.script("recount", 1, bash("sort -n 1-times.txt"), returns({ ...RECOUNT, criteria: "not_met" }));
  loop.script("review", 1, returns(REVISE));
  loop.script(
    "implementation",
    2,
    measure("70 80 90", "Decode off the main thread"),
    bash("git push"),
    reporting.step,
  );
  loop.script("review", 2, returns({ ...ACCEPT, deviceCheck: DEVICE_CHECK }));
  loop.script("implementation", 3, measure("60 70 80", "Fetch the next page early"), returns(REPORT));

  const desk = await browser.paired(server, "view", "desktop");
  const phone = await browser.open("phone", { installed: true });
  await supplySubscription(phone, pushes.subscription);
  await pairByLink(phone, (await server.invite()).url, "iPhone");
  await openTab(phone, "Settings");
  await button(phone, "Turn on notifications").tap();
  await button(phone, "Send a test").waitFor();
  await openTab(phone, "Loops");
  await phone.getByRole("link", { name: /app.*Ready/ }).tap();
  await button(phone, "New ticket…").tap();
  await phone.getByLabel("What should be done?").fill("Speed up the list\nIt takes 300 ms to open.");
  await button(phone, "Start").tap();

  await reporting.reached();
  await sees(phone, "Running the implementation of round 2.");
  await sees(phone.getByRole("log"), "Measuring the list again.");
  await sees(phone.getByRole("log"), /^Refused .*git push/);
  await sees(round(phone, 1), "Overturned");
  await sees(round(phone, 1), "Cache thumbnails");
  await checkScreen(phone, "loop-running");
  await openTab(phone, "Settings");
  reporting.release();

  const notification = await deliverPush(phone, (await pushes.next(120_000)).text);
  expect(notification.body).toBe(`app: ${DEVICE_CHECK.question}`);
  await notification.tap();
  await phone.waitForURL(/\/inbox\/\w+/);
  for (const step of Object.values(DEVICE_CHECK)) await sees(phone, step);
  await phone.getByLabel("What you found").fill(FINDING);
  await phone.locator("input[type=file]").setInputFiles([
    { name: "stutter.png", mimeType: "image/png", buffer: readFileSync(PHOTO) },
    { name: "frames.txt", mimeType: "text/plain", buffer: Buffer.from("16\n16\n120\n") },
  ]);
  await button(phone, "Remove frames.txt").waitFor();
  await phone.reload();
  await button(phone, "Remove frames.txt").waitFor();
  await checkScreen(phone, "gate-device");
  await desk.goto(`${server.url}/loops/${loop.id}`);
  await sees(desk, "This device can only view.");
  expect(await button(desk, "Stop…").count()).toBe(0);
  await phone.getByRole("button", { name: /^Fail/ }).tap();
  await sees(phone, "Answered “Fail”");

  // The third review does not ask for the check.
  const again = await deliverPush(phone, (await pushes.next(120_000)).text);
  await sees(round(desk, 3), "Not checked yet");
  expect(await desk.getByText("Accepted").count()).toBe(0);
  await again.tap();
  await phone.getByRole("button", { name: /^Waive/ }).waitFor();
  await checkScreen(phone, "gate-device-again");
  await phone.getByRole("button", { name: /^Pass/ }).tap();

  expect((await pushes.next(120_000)).payload.notification.title).toBe("app: the loop is done");
  await sees(round(desk, 3), "Accepted");
  expect(pushes.received).toHaveLength(3);
  expect(loop.baton()).toMatchObject({ state: "done", owner: "human", round: 3, reviews: 3, overturns: 1 });
  expect(await loop.outcomes()).toHaveLength(12);
  for (const stage of ["design", "implementation", "recount", "review"] as const)
    expect(JSON.stringify(loop.requests(stage, 3)[0].messages)).toContain(FINDING);
  const photo = /Attached: (\S+stutter\.png)/.exec(loop.baton().findings[0])[1];
  expect(readFileSync(join(loop.repo, photo))).toEqual(readFileSync(PHOTO));

  await sees(desk, "Overturned 1 of 3");
  await sees(round(desk, 2), "Failed on the device");
  await checkScreen(desk, "loop-done-desktop");
  await round(desk, 3).getByText("instruction").click();
  await sees(round(desk, 3), FINDING);
  await round(desk, 2).getByText("4 runs").click();
  await sees(round(desk, 2), "Refused: Bash: git push");
  await checkScreen(desk, "loop-runs-desktop");
}, 360_000);

test("the app sets a loop up, decides a gate by keyboard, shows a rest, and pauses and stops", async () => {
  const { sandbox, server, loop } = await startLoopDeck();
  const browser = await startBrowser({ serviceWorker: true });
  const [tablet, approver] = [
    await browser.paired(server, "full", "tablet"),
    await browser.paired(server, "approve"),
  ];
  await sandbox.run("git", ["init", sandbox.folder("site")]);
  await openTab(tablet, "Loops");
  await button(tablet, "New loop").click();
  await tablet.getByLabel("Git repo on your Mac").fill("~/nowhere");
  await button(tablet, "Set it up").click();
  await sees(tablet, "There is no folder");
  await tablet.getByLabel("Git repo on your Mac").fill("~/site/ ");
  await tablet.keyboard.press("Enter");
  await sees(tablet, "Waiting for a ticket.");

  loop.script("design", 1, tries(returns({ decision: DECISION }), { status: 429 }, held({}).step));
  await loop.start();
  await openTab(tablet, "Loops");
  await sees(tablet, DECISION.question);
  await checkScreen(tablet, "loops-tablet");
  await tablet.getByRole("link", { name: /app.*Needs you/ }).click();
  await sees(tablet, DECISION.recommendation);
  await checkScreen(tablet, "loop-gate-tablet");

  await openTab(approver, "Inbox");
  for (const text of [DECISION.recommendation, DECISION.options[0].cost]) await sees(approver, text);
  expect(await approver.locator("textarea, input[type=file]").count()).toBe(0);
  const option = approver.getByRole("button", { name: /^On disk/, disabled: false });
  await option.focus();
  await checkScreen(approver, "gate-decision");
  await option.press("Enter");

  await sees(tablet, /limiting requests for now\. It resumes/);
  await checkScreen(tablet, "loop-resting-tablet");
  await button(tablet, "Pause").click();
  await sees(tablet, /^Paused$/);
  await button(tablet, "Resume").click();
  await button(tablet, "Run now").click();
  await sees(tablet, "Running the design of round 1.");
  await button(tablet, "Stop…").click();
  await button(tablet, "Stop the loop").click();
  await sees(tablet, "Resume for the design of round 1.");
  expect(await loop.outcomes()).toEqual(["design ok", "design rate_limited", "design stopped"]);
});
