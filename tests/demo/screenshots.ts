// `npm run screenshots`: draws the README's pictures from the demo's scene, into docs/pictures.
import { join } from "node:path";
import type { BrowserContextOptions, Page } from "playwright-core";
import type { Role } from "../../shared/platform/roles.ts";
import { button, launchChromium, pairByLink, SIZES, sees } from "../support/browser.ts";
import { createSandbox, ROOT } from "../support/sandbox.ts";
import { startServer } from "../support/server.ts";
import { sleep } from "../support/wait.ts";
import { groupScene, setScene } from "./scene.ts";

/** Long enough for Claude Code to redraw at a new size. */
const REDRAW_MS = 3000;

/** So that shortcuts are drawn as ⌥ and ⌘ wherever this runs. */
const MAC = { userAgent: "Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) Chrome/140.0.0.0" };

const [sandbox, browser] = await Promise.all([createSandbox({ codex: true }), launchChromium()]);
try {
  await sandbox.pocketdeck("hooks", "install");
  const server = await startServer(sandbox);
  await setScene(sandbox);
  await groupScene(server);
  await sandbox.tmux("set-option", "-g", "status", "off");
  const api = await server.pair();
  const { cwd } = await api.session({ cwd: join(sandbox.home, "storefront"), reason: "Finished" });
  await sandbox.run("sh", ["-c", "git add . && git commit -m 'Count quantities in the total'"], { cwd });

  async function open(path: string, options: BrowserContextOptions, role: Role = "full"): Promise<Page> {
    const page = await (await browser.newContext({ ...options, serviceWorkers: "block" })).newPage();
    await pairByLink(page, (await server.invite(role)).url, "Demo");
    await page.goto(server.url + path);
    return page;
  }
  async function save(page: Page, name: string): Promise<void> {
    await sleep(REDRAW_MS);
    const path = join(ROOT, "docs", "pictures", `${name}.png`);
    await page.screenshot({ path });
    console.log(path);
  }

  const phone = await open(`/inbox/${(await api.reply("raise that limit")).id}`, {
    ...SIZES.phone,
    viewport: { width: 393, height: 660 },
  });
  await phone.getByLabel("Your answer").fill("Leave it at 50");
  await save(phone, "phone");

  const desk = await open("/sessions", {
    ...MAC,
    viewport: { width: 1440, height: 860 },
    colorScheme: "dark",
  });
  for (const title of ["Tag the 2.4", "Rebuild the search", "Count quantities"]) {
    await desk.locator(".sidebar").getByRole("link", { name: title }).click();
    await sees(desk.locator(".split[aria-current] .xterm-rows"), title);
  }
  await desk.keyboard.press("Alt+KeyR");
  await sees(desk.getByRole("tabpanel"), "item.quantity");
  await desk.locator(".split[aria-current] .xterm").click();
  await save(desk, "desk");

  await desk.emulateMedia({ colorScheme: "light" });
  await desk.keyboard.press("Alt+KeyA");
  await button(desk, "Allow").first().waitFor();
  await save(desk, "board");

  // Six tiles fill the wall.
  await desk.close();
  for (const name of ["mobile", "docs"])
    await api.request("DELETE", `/api/sessions/${(await api.session({ cwd: join(sandbox.home, name) })).id}`);
  const tablet = await open(
    "/glance",
    { ...SIZES.tablet, viewport: { width: 1194, height: 834 }, colorScheme: "dark" },
    "view",
  );
  await sees(tablet, "Do you want to proceed?");
  await save(tablet, "glance");
} finally {
  await browser.close();
  await sandbox.dispose();
}
