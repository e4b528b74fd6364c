import { expect, test } from "vitest";
import { button, checkScreen, openTab, sees } from "../../support/browser.ts";
import { deskIn, startDesk } from "./desk.ts";

test("groups are made, filled by drop and by menu, renamed, collapsed and deleted", async () => {
  const { page, desk, fleet, phone } = await startDesk("alpha", "beta", "gamma");
  const choose = async (menu: string, item: string) => {
    await button(page, menu).click();
    await page.getByRole("menuitem", { name: item }).click();
  };

  // The order of creation holds, whichever changed last.
  await fleet[2].hook("UserPromptSubmit");
  await fleet[0].hook("UserPromptSubmit");
  await expect.poll(() => desk.rowsIn("Working")).toEqual(["alpha", "gamma"]);
  await expect.poll(() => desk.row("alpha").innerText()).toMatch(/Working.*Thinking.*\d+ s.*alpha.*main/s);

  await choose("Workspace actions", "New group…");
  await desk.fill("Backend");
  await desk.row("gamma").dragTo(desk.section("Backend").getByRole("heading"));
  await expect.poll(() => desk.rowsIn("Backend")).toEqual(["gamma"]);
  await desk.row("alpha").dragTo(desk.row("gamma"));
  await expect.poll(() => desk.rowsIn("Backend")).toEqual(["alpha", "gamma"]);
  await choose("Actions for beta", "Move to…");
  await page.getByRole("option", { name: "Main workspace" }).click();
  await expect.poll(() => desk.rowsIn("In no group")).toEqual(["beta"]);
  await choose("Actions for beta", "Rename…");
  await desk.fill("<b>베타</b>");
  await expect.poll(() => desk.rowsIn("In no group")).toEqual(["<b>베타</b>"]);

  await choose("Actions for the group Backend", "Rename…");
  await desk.fill("Services");
  await desk.section("Services").getByRole("button", { expanded: true }).click();
  await expect.poll(() => desk.rowsIn("Services")).toEqual([]);
  await page.reload();
  await desk.section("Services").getByRole("button", { expanded: false }).waitFor();
  await desk.press("Alt+Digit1");
  await desk.typesIn("<b>베타</b>");

  await choose("Actions for the group Services", "Delete…");
  await button(page, "Delete group").click();
  await expect.poll(() => desk.rowsIn("In no group")).toEqual(["alpha", "<b>베타</b>", "gamma"]);
  expect((await phone.sessions()).map(({ state }) => state)).toEqual(["working", "idle", "working"]);
});

test("tabs and splits are kept on the server, keep their connections, and give way to the board", async () => {
  const { page, desk, server, browser, phone } = await startDesk("alpha", "beta", "gamma");
  const width = async (of = desk) => Math.round((await of.focusedSplit.boundingBox())?.width ?? 0);
  for (const title of ["alpha", "beta", "gamma"]) {
    await desk.row(title).click();
    await desk.typesIn(title);
  }
  const sockets: string[] = [];
  page.on("websocket", (socket) => sockets.push(socket.url()));
  await button(page, "Split right").click();
  await expect.poll(desk.splits).toEqual(["gamma", "beta"]);
  await openTab(page, "Inbox");
  await sees(page, "Nothing needs you");
  await openTab(page, "Sessions");
  await desk.typesIn("beta");
  expect(sockets).toEqual([]);

  const even = await width();
  await page.getByRole("separator").hover();
  await page.mouse.down();
  await page.mouse.move(1280 - even + 150, 400, { steps: 5 });
  await page.mouse.up();
  expect(await width()).toBeCloseTo(even - 150, -1);
  await button(page, "Close the tab beta").click();
  await expect.poll(desk.splits).toEqual(["gamma", "alpha"]);
  const saved = async () => (await phone.get("/api/deck")).body.workspaces[0].layout;
  await expect.poll(async () => (await saved()).tabs).toHaveLength(2);

  await server.stop("SIGKILL");
  await server.start();
  const laptop = await browser.paired(server, "full", "desktop");
  const other = deskIn(laptop);
  await other.typesIn("alpha");
  expect([await other.tabs(), await other.splits(), await width(other)]).toEqual([
    ["alpha", "gamma"],
    ["gamma", "alpha"],
    await width(),
  ]);

  // Another window's changes are saved, and move nothing in this one.
  await button(other.focusedSplit, "Close split").click();
  await expect.poll(async () => (await saved()).columns).toHaveLength(1);
  expect(await other.tabs()).toEqual(["alpha", "gamma"]);
  await other.palette("new workspace");
  await other.fill("Client");
  await page.getByRole("option", { name: "Client" }).waitFor({ state: "attached" });
  expect(await desk.splits()).toEqual(["gamma", "alpha"]);

  await expect.poll(() => other.rowsIn("Idle")).toEqual(["alpha", "beta", "gamma"]);
  await other.row("beta").click();
  await other.typesIn("beta");
  await other.press("Alt+Shift+KeyM");
  await other.fill("Main");
  await expect.poll(() => other.rowsIn("Idle")).toEqual(["alpha", "gamma"]);
  await laptop.goto(`${server.url}/board`);
  await laptop.getByRole("region", { name: "Idle" }).getByRole("link", { name: /^beta/ }).click();
  await other.typesIn("beta");
  expect(await laptop.getByLabel("Workspace", { exact: true }).locator(":checked").innerText()).toBe("Main");
  expect(await other.tabs()).toEqual(["alpha", "gamma", "beta"]);
  expect((await phone.sessions()).map(({ state }) => state)).toEqual(["idle", "idle", "idle"]);
});

test("a long title pushes nothing off a phone, and its tab bar holds five at most", async () => {
  const { server, browser, phone } = await startDesk("alpha");
  const [{ id }] = await phone.sessions();
  await phone.request("PATCH", `/api/sessions/${id}`, { title: "W".repeat(100) });
  const page = await browser.paired(server);
  await page.setViewportSize({ width: 320, height: 640 });
  const rightEdge = async (name: string | RegExp) => {
    const box = await page.getByRole("button", { name }).boundingBox();
    return box ? box.x + box.width : Infinity;
  };
  expect(await rightEdge(/^Actions for W/)).toBeLessThanOrEqual(320);
  await checkScreen(page, "long-title-list");
  await page.getByRole("link", { name: /^W/ }).tap();
  expect(await rightEdge("Session actions")).toBeLessThanOrEqual(320);
  await page.getByRole("region", { name: "Conversation" }).waitFor();
  await checkScreen(page, "long-title-session");
  expect(await page.getByRole("navigation").getByRole("link").count()).toBeLessThanOrEqual(5);
});
