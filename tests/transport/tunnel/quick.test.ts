import { renameSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { listProcesses } from "../../../server/platform/processes.ts";
import { findProgram } from "../../../server/platform/programs.ts";
import { testSandbox } from "../../support/deck.ts";
import { startServer } from "../../support/server.ts";
import { until } from "../../support/wait.ts";
import { installTunnels } from "./edge.ts";

const QUICK = ["--tunnel", "quick"];
const links = (output: string) =>
  [...output.matchAll(/(https:\S+)\/pair#(\S+)/g)].map(([, url, code]) => ({ url, code }));
const isRunning = async (pid: number) => (await listProcesses()).has(pid);

test("holds the QR until the address answers, and follows the tunnel through outages", async () => {
  const sandbox = await testSandbox({ env: { TUNNEL_NAME: "the-users-own" } });
  sandbox.write(join(sandbox.home, ".cloudflared", "config.yml"), "ingress:\n  - service: http_status:404\n");
  const edge = await installTunnels(sandbox);
  edge.set("slow");
  const server = await startServer(sandbox, QUICK);
  await until(() => edge.requests().length >= 3);
  expect(server.output()).not.toContain("https://");

  edge.clear("slow");
  const first = await until(() => links(server.output())[0]);
  expect(server.output()).toContain("█");
  expect(server.output()).toContain("strands an installed app");
  expect(edge.runs()).toMatchObject([{ metrics: expect.stringMatching(/^127\.0\.0\.1:/), url: server.url }]);
  const pair = ({ url, code }) =>
    edge.curl(
      "-H",
      `Origin: ${url}`,
      "-H",
      "Content-Type: application/json",
      "-d",
      JSON.stringify({ code }),
      `${url}/api/pair`,
    );
  expect(JSON.parse((await pair(first)).stdout).device.role).toBe("full");
  expect((await server.invite()).url).toContain(first.url);

  edge.set("offline");
  await expect.poll(server.output).toContain("lost its connection");
  edge.clear("offline");
  await expect.poll(server.output).toContain("back, at the same address");
  expect(links(server.output())).toHaveLength(1);

  process.kill(edge.runs()[0].pid, "SIGKILL");
  const second = await until(() => links(server.output())[1]);
  expect(server.output()).toContain(`has changed to ${second.url}`);
  expect(JSON.parse((await pair(second)).stdout).device.role).toBe("full");
  expect((await fetch(`${server.url}/api/health`, { headers: { origin: first.url } })).status).toBe(403);

  await server.stop();
  expect(await isRunning(edge.runs()[1].pid)).toBe(false);
});

test("backs off while cloudflared fails, and leaves none behind after kill -9", async () => {
  const sandbox = await testSandbox();
  const edge = await installTunnels(sandbox);
  edge.set("crash");
  edge.set("stubborn");
  const server = await startServer(sandbox, QUICK);
  await expect.poll(server.output).toContain("429 Too Many Requests). Trying again in 2 s");
  edge.clear("crash");
  await until(() => links(server.output())[0]);
  const runs = edge.runs();
  expect(runs[1].at - runs[0].at).toBeGreaterThanOrEqual(1000);
  expect(runs[2].at - runs[1].at).toBeGreaterThanOrEqual(2000);

  expect(await isRunning(runs.at(-1).pid)).toBe(true);
  await server.stop("SIGKILL");
  await expect.poll(() => isRunning(runs.at(-1).pid)).toBe(false);
});

// A real cloudflared would be found in its usual folder, and open a real tunnel.
test.skipIf(findProgram("cloudflared"))(
  "serves locally without cloudflared, and uses it once it is there",
  async () => {
    const sandbox = await testSandbox();
    const edge = await installTunnels(sandbox);
    const program = join(sandbox.bin, "cloudflared");
    renameSync(program, `${program}.away`);
    const server = await startServer(sandbox, QUICK);
    await expect.poll(server.output).toContain("brew install cloudflared");
    expect((await fetch(`${server.url}/api/health`)).status).toBe(200);

    renameSync(`${program}.away`, program);
    await until(() => links(server.output())[0]);
    expect(edge.runs()).toHaveLength(1);
    expect(server.output().match(/was not found/g)).toHaveLength(1);
  },
);

test("a saved tunnel keeps codes out of a log, and a device can ask for its state", async () => {
  const sandbox = await testSandbox();
  await installTunnels(sandbox);
  sandbox.write(join(sandbox.dataDir, "config.json"), '{"tunnel": "quick"}');
  const server = await startServer(sandbox);
  await expect.poll(server.output).toContain("run `pocketdeck pair`");
  expect(links(server.output())).toEqual([]);
  const url = /open at (\S+)/.exec(server.output())?.[1];
  const viewer = await server.pair("view");
  expect((await viewer.get("/api/tunnel")).body).toEqual({ kind: "quick", state: "up", url, problem: null });
});
