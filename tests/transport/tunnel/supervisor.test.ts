import { createSocket } from "node:dgram";
import { Resolver } from "node:dns/promises";
import { once } from "node:events";
import { expect, onTestFinished, test } from "vitest";
import { publication } from "../../../server/transport/tunnel/dns.ts";
import { type Progress, retryDelay, supervise } from "../../../server/transport/tunnel/supervisor.ts";
import { TUNNEL_TIMING } from "../../../shared/transport/limits.ts";
import { until } from "../../support/wait.ts";

/** Supervises a program that only waits, with the limits cut short. */
function superviseBriefly(address: () => string | undefined) {
  const reports: Progress[] = [];
  const launch = { file: "/bin/sleep", args: ["60"], env: {}, address: async () => address() };
  const connector = { program: "sleep", installHint: "", inPublicDns: true, prepare: async () => launch };
  const limits = { connectWithinMs: 100, reconnectWithinMs: 100, answerWithinMs: 100 };
  const timing = { ...TUNNEL_TIMING, ...limits, startingPollMs: 20, runningPollMs: 20, firstRetryMs: 10 };
  const stop = new AbortController();
  const done = supervise(
    { connector, timing, admit() {}, log() {}, report: (one) => reports.push(one) },
    stop.signal,
  );
  onTestFinished(() => {
    stop.abort();
    return done;
  });
  return reports;
}

test("an address that never answers is announced with a warning; a long outage restarts the program", async () => {
  let address: string | undefined = "https://127.0.0.1:1";
  const reports = superviseBriefly(() => address);
  const up = await until(() => reports.find(({ state }) => state === "up"));
  expect(up).toEqual({ state: "up", url: address, problem: expect.stringContaining("does not answer") });
  address = undefined;
  await until(() => reports.filter(({ state }) => state === "starting").length >= 3);
  expect(
    reports.filter(({ problem }) => problem?.includes("could not connect")).length,
  ).toBeGreaterThanOrEqual(2);
});

test("the wait before a restart doubles up to a minute", () => {
  expect([0, 1, 5, 6, 5000].map((failures) => retryDelay(failures, TUNNEL_TIMING))).toEqual([
    1000, 2000, 32_000, 60_000, 60_000,
  ]);
});

const encodeName = (name: string) =>
  Buffer.from([...name.split(".").flatMap((label) => [label.length, ...Buffer.from(label)]), 0]);

/** A name server on loopback. `records` maps a name to its one record's data. */
async function startNameServer(records: Record<string, Buffer>) {
  const asked: string[] = [];
  const socket = createSocket("udp4").on("message", (query, { port, address }) => {
    const question = query.subarray(12, query.indexOf(0, 12) + 5);
    const name = question
      .subarray(1, -5)
      .toString()
      .toLowerCase()
      .replace(/[^a-z]/g, ".");
    asked.push(name);
    const data = records[name];
    const header = [query[0], query[1], 0x85, data ? 0x80 : 0x83, 0, 1, 0, data ? 1 : 0, 0, 0, 0, 0];
    const answer = data ? [0xc0, 12, ...question.subarray(-4), 0, 0, 0, 0, 0, data.length, ...data] : [];
    socket.send(Buffer.from([...header, ...question, ...answer]), port, address);
  });
  await once(socket.bind(0, "127.0.0.1"), "listening");
  onTestFinished(() => void socket.close());
  return { port: socket.address().port, asked, records };
}

test("a new name is asked of its own name server, never of one that would cache the failure", async () => {
  const loopback = Buffer.from([127, 0, 0, 1]);
  const router = await startNameServer({ "zone.test": encodeName("ns.zone.test"), "ns.zone.test": loopback });
  const zone = await startNameServer({});
  const usual = new Resolver();
  usual.setServers([`127.0.0.1:${router.port}`]);

  expect(await publication("new.zone.test", usual, zone.port)).toBe("absent");
  zone.records["new.zone.test"] = loopback;
  expect(await publication("new.zone.test", usual, zone.port)).toBe("published");
  expect(await publication("new.other.test", usual, zone.port)).toBe("unknown");
  expect(router.asked.filter((name) => name.startsWith("new"))).toEqual([]);
});
