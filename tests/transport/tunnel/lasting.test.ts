import { randomUUID } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { isAlive } from "../../../server/platform/processes.ts";
import { urlOfHostname } from "../../../server/transport/tunnel/named-setup.ts";
import { MAX_TOKEN_BYTES } from "../../../shared/transport/limits.ts";
import { testSandbox } from "../../support/deck.ts";
import { startPushService } from "../../support/push-service.ts";
import type { Sandbox } from "../../support/sandbox.ts";
import { startServer } from "../../support/server.ts";
import { until } from "../../support/wait.ts";
import { installTunnels } from "./edge.ts";

const theirs = { id: randomUUID(), name: "blog", secret: "c2VjcmV0IG9mIHRoZSBibG9n", connections: [{}] };
const status = async (sandbox: Sandbox) =>
  JSON.parse((await sandbox.pocketdeck("tunnel", "status", "--json")).stdout);
const isUp = (sandbox: Sandbox) =>
  expect.poll(() => status(sandbox), { interval: 200 }).toMatchObject({ state: "up", problem: null });

test("makes a named tunnel, keeps its address through restarts, and leaves the user's own alone", async () => {
  const sandbox = await testSandbox({ homeName: 'my "집"', env: { TUNNEL_NAME: "blog" } });
  const edge = await installTunnels(sandbox);
  const ownConfig = sandbox.write(join(sandbox.home, ".cloudflared", "config.yml"), "tunnel: blog\n");
  edge.setAccount({ tunnels: [theirs], dns: { "127.0.0.1": theirs.id } });
  const setUp = (...flags: string[]) =>
    sandbox.pocketdeck("tunnel", "setup", "--hostname", edge.host, ...flags);

  expect((await setUp("--name", "blog")).stderr).toContain("blog is running somewhere else");
  expect((await setUp()).stderr).toContain("--overwrite-dns");
  expect(edge.account().dns["127.0.0.1"]).toBe(theirs.id);
  expect((await status(sandbox)).kind).toBe("none");

  expect((await setUp("--overwrite-dns")).stdout).toContain(`The address is https://${edge.host}.`);
  expect((await setUp()).code).toBe(0);
  const ours = edge.account().tunnels[1];
  expect(edge.account()).toEqual({ tunnels: [theirs, ours], dns: { "127.0.0.1": ours.id } });
  expect(await status(sandbox)).toMatchObject({ kind: "named", state: "off", url: `https://${edge.host}` });

  const server = await startServer(sandbox);
  await isUp(sandbox);
  edge.set("offline");
  process.kill(edge.runs()[0].pid, "SIGKILL");
  await until(() => edge.runs()[1]);
  expect((await server.invite()).url).toContain(`https://${edge.host}/pair#`);
  edge.clear("offline");
  await expect.poll(server.output).toContain("back, at the same address");
  expect((await edge.curl(`https://${edge.host}/api/health`)).stdout).toContain('"ok":true');
  await server.stop();

  expect(edge.calls()).not.toContain("TUNNEL_NAME");
  expect(readFileSync(ownConfig, "utf8")).toBe("tunnel: blog\n");
  expect(readdirSync(join(sandbox.home, ".cloudflared"))).toEqual(["cert.pem", "config.yml"]);
  expect((await sandbox.pocketdeck("uninstall", "--yes")).stdout).toContain(
    "Delete the DNS record of 127.0.0.1",
  );
  expect(edge.account().tunnels).toEqual([theirs]);
});

test("adopts a tunnel by its token, which reaches no argument, variable, log or output", async () => {
  const sandbox = await testSandbox();
  const edge = await installTunnels(sandbox);
  edge.setAccount({ tunnels: [theirs], dns: { "127.0.0.1": theirs.id } });
  const token = btoa(JSON.stringify({ a: "account", t: theirs.id, s: theirs.secret }));
  const setUp = (input: string) =>
    sandbox.run("pocketdeck", ["tunnel", "setup", "--hostname", edge.host, "--token-stdin"], { input });

  for (const input of ["", token.slice(0, -20), token.padEnd(MAX_TOKEN_BYTES + 1)]) {
    expect(await setUp(input)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("not a tunnel token"),
    });
  }
  const { stdout, stderr } = await setUp(`\uFEFFsudo cloudflared service install ${token} \r\n`);
  expect(stdout).toContain("http://127.0.0.1:7420");
  const server = await startServer(sandbox);
  await isUp(sandbox);
  await server.stop();

  const log = readFileSync(join(sandbox.dataDir, "logs", "server.log"), "utf8");
  for (const secret of [token, theirs.secret]) {
    expect(stdout + stderr + server.output() + log + edge.calls()).not.toContain(secret);
  }
  expect(statSync(join(sandbox.dataDir, "tunnel", "credentials.json")).mode & 0o777).toBe(0o600);
  expect((await sandbox.pocketdeck("uninstall", "--yes")).stdout).toContain("leave the tunnel");
  expect(edge.account().tunnels).toEqual([theirs]);
});

test("a host name is understood as people type it", () => {
  for (const typed of [
    "deck.example.com",
    " Deck.Example.COM\r\n",
    "HTTPS://deck.example.com/",
    "http://deck.example.com",
  ]) {
    expect(urlOfHostname(typed)).toBe("https://deck.example.com");
  }
  expect(urlOfHostname("한글.example.com")).toBe("https://xn--bj0bj06e.example.com");
  for (const typed of ["", "deck", "deck.example.com/app", "*.example.com", "me@example.com", "a b.com"]) {
    expect(() => urlOfHostname(typed), typed).toThrow("is not a host name");
  }
});

test("serves through Tailscale, and tells the devices of the old address, once", async () => {
  const sandbox = await testSandbox();
  const edge = await installTunnels(sandbox);
  const pushes = await startPushService(sandbox);
  const [phone, desk] = [pushes.subscribe(), pushes.subscribe()];
  const config = { publicUrl: "https://old.test", tailscalePort: edge.port };
  sandbox.write(join(sandbox.dataDir, "config.json"), JSON.stringify(config));
  const server = await startServer(sandbox);
  const devices = [await server.pair(), await server.pair()];
  await devices[0].request("POST", "/api/push/subscription", phone.subscription, {
    origin: "https://old.test",
  });
  await devices[1].request("POST", "/api/push/subscription", desk.subscription, { origin: server.url });
  await server.stop();

  edge.set("signed-out");
  expect((await sandbox.pocketdeck("tunnel", "setup", "--tailscale")).stderr).toContain("`tailscale up`");
  edge.clear("signed-out");
  const url = `https://localhost:${edge.port}`;
  expect((await sandbox.pocketdeck("tunnel", "setup", "--tailscale")).stdout).toContain(url);
  await server.start();
  const { notification } = (await phone.next()).payload;
  expect(notification).toMatchObject({ title: "pocketdeck has a new address", navigate: `${url}/pair` });
  expect(await status(sandbox)).toEqual({ kind: "tailscale", state: "up", url, problem: null });

  await server.stop("SIGKILL");
  await expect.poll(() => isAlive(edge.runs()[0].pid)).toBe(false);
  await server.start();
  await isUp(sandbox);
  for (const device of devices) await device.post("/api/push/test");
  expect((await phone.next()).payload.notification.title).toBe("Test");
  expect((await desk.next()).payload.notification.title).toBe("Test");
});

test("a host name outside the login's zone is refused, and the record that was made is named", async () => {
  const sandbox = await testSandbox();
  const edge = await installTunnels(sandbox);
  edge.setAccount({ tunnels: [], dns: {}, zone: "a.test" });
  const { code, stderr } = await sandbox.pocketdeck("tunnel", "setup", "--hostname", "deck.b.test");
  expect([code, stderr]).toEqual([
    1,
    expect.stringContaining("the record that it made is deck.b.test.a.test"),
  ]);
  expect((await status(sandbox)).kind).toBe("none");
  expect((await sandbox.pocketdeck("tunnel", "setup", "--hostname", "deck.a.test")).code).toBe(0);
});

test("Funnel waits for the tailnet's consent, checks its port, and serves", async () => {
  const sandbox = await testSandbox();
  const edge = await installTunnels(sandbox);
  const usePort = (tailscalePort: number) =>
    sandbox.write(join(sandbox.dataDir, "config.json"), JSON.stringify({ tailscalePort }));
  usePort(444);
  const asking = sandbox.pocketdeck("tunnel", "setup", "--funnel");
  await until(() => edge.isAsking());
  edge.set("funnel-enabled");
  const { stderr } = await asking;
  expect(stderr).toContain("https://login.test/f/funnel");
  expect(stderr).toContain("Funnel does not serve port 444");
  expect((await status(sandbox)).kind).toBe("none");

  usePort(edge.port);
  const url = `https://localhost:${edge.port}`;
  expect((await sandbox.pocketdeck("tunnel", "setup", "--funnel")).stdout).toContain(url);
  const server = await startServer(sandbox);
  await isUp(sandbox);
  expect(edge.runs()).toMatchObject([{ command: "funnel", origin: server.url }]);
  expect((await edge.curl(`${url}/api/sessions`)).stdout).toContain("unpaired");
});
