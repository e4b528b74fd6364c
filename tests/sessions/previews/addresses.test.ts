import { join } from "node:path";
import { expect, test } from "vitest";
import { isAlive } from "../../../server/platform/processes.ts";
import { testSandbox } from "../../support/deck.ts";
import { sparePort } from "../../support/port.ts";
import type { Sandbox } from "../../support/sandbox.ts";
import { clientFor, startServer } from "../../support/server.ts";
import { until } from "../../support/wait.ts";
import { installTunnels } from "../../transport/tunnel/edge.ts";
import { startDevServer } from "./support.ts";

async function start(sandbox: Sandbox, settings: object) {
  sandbox.write(join(sandbox.dataDir, "config.json"), JSON.stringify(settings));
  const server = await startServer(sandbox);
  const phone = await server.pair();
  const dev = await startDevServer(phone, sandbox.project);
  const origin = await until(async () => (await phone.get("/api/tunnel")).body.url);
  /** As the app at the public address asks. */
  const open = ({ path, port } = dev) =>
    until(async () => {
      const { body } = await phone.request("POST", path, { port }, { origin });
      return body.error?.code !== "preview_starting" && body;
    });
  return { server, phone, dev, origin, open };
}

test.each(["quick", "named", "tailscale", "funnel"])(
  "%s: a preview gets a tunnel of its own, which ends with it",
  async (tunnel) => {
    const sandbox = await testSandbox();
    const edge = await installTunnels(sandbox);
    edge.set("funnel-enabled");
    if (tunnel === "named") await sandbox.pocketdeck("tunnel", "setup", "--hostname", edge.host);
    const { phone, dev, origin, open } = await start(sandbox, {
      tunnel,
      tailscalePort: edge.port,
      tailscalePreviewPorts: [edge.port, edge.secondPort],
    });
    expect(edge.runs()).toHaveLength(1);

    const { url } = await open();
    expect(url).toMatch(/^https:/);
    expect(new URL(url).origin).not.toBe(origin);
    const jar = join(sandbox.root, "cookies");
    const visit = await edge.curl("-L", "-c", jar, "-b", jar, "-b", phone.cookie, url);
    expect(JSON.parse(visit.stdout).headers).toMatchObject({ host: `localhost:${dev.port}` });
    expect(visit.stdout).not.toContain("pocketdeck");
    expect((await edge.curl("-i", url)).stdout).toContain("HTTP/1.1 401");
    await open();
    expect(edge.runs()).toHaveLength(2);
    expect(edge.runs()[1].command).toBe(edge.runs()[0].command);

    if (tunnel === "funnel") {
      // There is one port for previews, so the next takes it over.
      const next = await open(await startDevServer(phone, sandbox.folder("other")));
      expect(new URL(next.url).origin).toBe(new URL(url).origin);
      expect((await edge.curl("-i", "-b", jar, new URL(url).origin)).stdout).toContain("HTTP/1.1 401");
    }
    await phone.post("/api/lock");
    await until(() => !isAlive(edge.runs().at(-1).pid));
    expect(isAlive(edge.runs()[0].pid)).toBe(true);

    if (tunnel === "quick" || tunnel === "tailscale") {
      await sandbox.pocketdeck("unlock");
      edge.set("crash");
      const usersOwnRule = JSON.stringify({ TCP: { [edge.secondPort]: { HTTPS: true } } });
      sandbox.write(join(sandbox.home, "edge", `serving-${edge.secondPort}`), usersOwnRule);
      expect((await open()).error.message).toContain(
        tunnel === "quick" ? "429 Too Many Requests" : "tailscalePreviewPorts",
      );
    }
  },
);

test("behind a proxy of one's own it says what to set, and then uses that address", async () => {
  const sandbox = await testSandbox();
  const publicUrl = "https://deck.test";
  const { server, phone, dev, open } = await start(sandbox, { publicUrl });
  expect((await open()).error).toMatchObject({
    code: "no_preview_address",
    message: expect.stringContaining("previewUrl"),
  });
  expect((await phone.post(dev.path, { port: dev.port })).body.url).toMatch(/^http:\/\/127\.0\.0\.1:/);

  const previewPort = await sparePort();
  await server.stop();
  const settings = { publicUrl, previewUrl: " https://Preview.test/", previewPort };
  sandbox.write(join(sandbox.dataDir, "config.json"), JSON.stringify(settings));
  await server.start();
  const behind = `http://127.0.0.1:${previewPort}`;
  expect((await clientFor(behind).get("/")).status).toBe(401);
  const link = new URL((await open()).url);
  expect(link.origin).toBe("https://preview.test");
  const [cookie] = (await fetch(behind + link.pathname, { redirect: "manual" })).headers.getSetCookie();
  expect(cookie).toMatch(/HttpOnly; Secure; SameSite=None; Partitioned/);
  const browser = clientFor(behind, cookie.split(";")[0]);
  expect((await browser.get("/sw.js")).status).toBe(200);
  expect((await browser.request("GET", "/sw.js", undefined, { "service-worker": "script" })).status).toBe(
    403,
  );
});
