import { join } from "node:path";
import { expect, test } from "vitest";
import { testSandbox } from "../support/deck.ts";
import { fakeAgent } from "../support/fake-agent.ts";
import { clientFor, startServer } from "../support/server.ts";
import { createPasskey } from "./authenticator.ts";

const codeOf = async (reply) => (await reply).body.error?.code ?? "ok";
const invite = (client) => codeOf(client.post("/api/invitations"));

async function start(settings = {}) {
  const sandbox = await testSandbox();
  sandbox.write(join(sandbox.dataDir, "config.json"), JSON.stringify(settings));
  const server = await startServer(sandbox);
  return { sandbox, server, phone: await server.pair(), passkey: createPasskey(server) };
}

test("without its proof a device can allow once, and cannot say always, write to the agent or drop the passkey", async () => {
  const { sandbox, server, phone, passkey } = await start();
  await sandbox.pocketdeck("hooks", "install");
  const proven = await passkey.enrol(phone);
  const agent = fakeAgent(sandbox);

  const askWithOffer = (command: string) => {
    const rules = [{ toolName: "Bash", ruleContent: command }];
    const offer = { type: "addRules", behavior: "allow", destination: "localSettings", rules };
    return agent.send("PermissionRequest", {
      tool_name: "Bash",
      tool_input: { command },
      permission_suggestions: [offer],
    });
  };

  const first = askWithOffer("npm test");
  const item = await phone.item();
  for (const answer of [{ decision: "always" }, { decision: "deny", message: "Run this instead." }]) {
    expect(await codeOf(phone.answer(item, answer))).toBe("passkey_needed");
  }
  expect(await codeOf(phone.request("DELETE", "/api/passkey"))).toBe("passkey_needed");
  expect(await codeOf(phone.post("/api/passkey", await createPasskey(server).registration(phone)))).toBe(
    "passkey_exists",
  );
  expect((await phone.get("/api/me")).body.device.role).toBe("full");
  const allowed = phone.answer(item, { decision: "allow" });
  expect((await first).stdout).toContain('"allow"');

  const second = askWithOffer("npm run build");
  const always = proven.answer(await phone.item("build"), { decision: "always" });
  expect((await second).stdout).toContain("updatedPermissions");
  expect(await Promise.all([allowed, always].map(codeOf))).toEqual(["ok", "ok"]);

  await proven.request("DELETE", "/api/passkey");
  expect(await invite(phone)).toBe("ok");
});

test("only a fresh, verified signature of this device's own key, for this origin, is a proof", async () => {
  const { server, phone, passkey } = await start();
  await passkey.enrol(phone);
  const tryProof = (assertion) => codeOf(phone.post("/api/passkey/proof", assertion));

  expect(await tryProof(await createPasskey(server).assertion(phone))).toBe("passkey_refused");
  expect(await tryProof(await passkey.assertion(phone, { verified: false }))).toBe("passkey_refused");
  expect(await tryProof(await passkey.assertion(phone, { origin: "https://evil.example" }))).toBe(
    "passkey_refused",
  );
  await passkey.assertion(phone);
  expect(await tryProof({ id: "x" })).toBe("passkey_refused");
  const good = await passkey.assertion(phone);
  expect([await tryProof(good), await tryProof(good)]).toEqual(["ok", "passkey_refused"]);
  // A copy of the token gains nothing from its owner's proof, nor from another device's.
  expect(await invite(phone)).toBe("passkey_needed");
  const other = await createPasskey(server).enrol(await server.pair());
  expect(await invite(clientFor(server.url, `${phone.cookie}; ${other.cookie.split("; ")[1]}`))).toBe(
    "passkey_needed",
  );
  expect(await invite(await passkey.prove(phone))).toBe("ok");
});

test("a required passkey must be added first, and its proof runs out", async () => {
  const { phone, passkey } = await start({ requirePasskey: true, passkeyMinutes: 0.05 });
  expect(await invite(phone)).toBe("passkey_needed");
  expect(await codeOf(phone.post("/api/passkey/challenge"))).toBe("passkey_needs_name");
  const proven = await passkey.enrol(phone);
  expect(await invite(proven)).toBe("ok");
  await expect.poll(() => invite(proven), { interval: 300 }).toBe("passkey_needed");
  expect((await proven.get("/api/passkey")).body).toMatchObject({ enrolled: true, provenUntil: null });
});
