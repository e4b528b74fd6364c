import { expect, test } from "vitest";
import { button, checkScreen, openTab, pairByLink, sees, startBrowser } from "../support/browser.ts";
import { startDeck } from "../support/deck.ts";
import { fakeAgent } from "../support/fake-agent.ts";
import { until } from "../support/wait.ts";

test.each(["phone", "tablet", "desktop"] as const)(
  "on a %s: a passkey is added and asked for, the log shows it, and a lock shuts the app",
  async (size) => {
    const { sandbox, server, phone } = await startDeck();
    const page = await (await startBrowser()).open(size);
    const devtools = await page.context().newCDPSession(page);
    await devtools.send("WebAuthn.enable");
    const options = {
      protocol: "ctap2",
      transport: "internal",
      hasUserVerification: true,
      isUserVerified: true,
    } as const;
    const { authenticatorId } = await devtools.send("WebAuthn.addVirtualAuthenticator", { options });
    const recognise = (isUserVerified: boolean) =>
      devtools.send("WebAuthn.setUserVerified", { authenticatorId, isUserVerified });
    const loseProof = () => page.context().clearCookies({ name: "pocketdeck_proof" });
    const home = `http://localhost:${server.port}`;
    await pairByLink(page, `${home}/pair#${(await server.invite()).code}`, "My iPhone");

    await page.goto(`${home}/settings`);
    await button(page, "Add a passkey").click();
    await sees(page, "unlocks this device for 15 min");
    await button(page, "Lock").scrollIntoViewIfNeeded();
    await checkScreen(page, `security-${size}`);

    await loseProof();
    const asked = fakeAgent(sandbox).ask("npm test");
    await openTab(page, "Inbox");
    await page.getByRole("button", { name: "Deny with a reason" }).click();
    await page.getByRole("textbox").fill("Not now.");
    await recognise(false);
    await button(page, "Deny").click();
    await sees(page, "The passkey was not used");
    await recognise(true);
    await button(page, "Deny").click();
    expect((await asked).stdout).toContain("Not now.");

    await loseProof();
    await page.goto(`${home}/settings/audit`);
    await sees(page, "need your passkey");
    await checkScreen(page, `passkey-needed-${size}`);
    await button(page, "Use passkey").click();
    await sees(page, "deny · Bash: npm test");
    await checkScreen(page, `audit-${size}`);
    await page.getByLabel("Device").selectOption("My iPhone");
    await page.getByText("the desk").first().waitFor({ state: "detached" });

    await loseProof();
    const command = ["sh", "-c", "echo Ready to type; exec cat"];
    const { session } = (await phone.post("/api/sessions", { cwd: sandbox.project, command })).body;
    await page.goto(`${home}/sessions/${session.id}${size === "desktop" ? "" : "/terminal"}`);
    await sees(page, "need your passkey");
    await checkScreen(page, `terminal-unproven-${size}`);
    expect(await sandbox.tmux("list-clients")).toBe("");
    await button(page, "Use passkey").click();
    await until(() => sandbox.tmux("list-clients"));

    await page.goto(`${home}/settings`);
    await button(page, "Lock").click();
    await button(page, "Lock all").click();
    await sees(page, "pocketdeck is locked");
    await page.goto(`${home}/inbox`);
    await sees(page, "pocketdeck is locked");
    await checkScreen(page, `locked-${size}`);
    await sandbox.pocketdeck("unlock");
    await page.getByText("pocketdeck is locked").waitFor({ state: "detached" });
  },
);
