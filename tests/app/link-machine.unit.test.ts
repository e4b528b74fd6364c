import fc from "fast-check";
import { expect, test } from "vitest";
import { type LinkEvent, starting, step, timeoutMs } from "../../web/client/link-status.ts";

/** Event number n happens at time n, from 1. */
const after = (...events: LinkEvent[]) =>
  events.reduce(({ status }, event, index) => step(status, event, index + 1), starting(0));

test("a resume marks the state old until the socket answers, and replaces a silent one", () => {
  expect(after("snapshot", "wake")).toMatchObject({ status: { staleSince: 2 }, effect: "ping" });
  expect(timeoutMs(after("snapshot", "wake").status)).toBeLessThan(1000);
  expect(after("snapshot", "wake", "pong").status.staleSince).toBeNull();
  expect(after("snapshot", "wake", "wake", "timeout")).toMatchObject({
    status: { staleSince: 2 },
    effect: "connect",
  });
});

test("a routine ping leaves the state fresh unless it goes unanswered", () => {
  expect(after("snapshot", "timeout")).toMatchObject({ status: { staleSince: null }, effect: "ping" });
  expect(after("snapshot", "timeout", "timeout").status.staleSince).toBe(3);
  expect(after("snapshot", "timeout", "timeout", "pong").status.staleSince).toBeNull();
  expect(after("snapshot", "timeout", "timeout", "timeout").effect).toBe("connect");
});

test("with a card on the screen, silence marks it as old within 2 s", () => {
  const waits = [after("snapshot"), after("snapshot", "timeout")].map(({ status }) =>
    timeoutMs(status, true),
  );
  expect(waits[0] + waits[1]).toBeLessThan(2000);
});

test("a gap asks for a new snapshot at once", () => {
  expect(after("snapshot", "gap")).toMatchObject({ status: { staleSince: 2 }, effect: "connect" });
});

test("failures back off, and a resume does not wait for the backoff", () => {
  const waits = [1, 2, 5, 50].map((count) => timeoutMs(after(...Array(count).fill("closed")).status));
  expect(waits).toEqual([250, 500, 4000, 4000]);
  expect(after("closed", "closed", "wake").effect).toBe("connect");
});

test("after any history, silence alone leads to a new connection and never to fresh state", () => {
  const event = fc.constantFrom<LinkEvent>("snapshot", "pong", "gap", "closed", "timeout", "wake");
  const property = fc.property(fc.array(event), (history) => {
    const next = [1, 2, 3].map((count) => after(...history, ...Array(count).fill("timeout")));
    expect(next.map(({ effect }) => effect)).toContain("connect");
    expect(next[1].status.staleSince).not.toBeNull();
  });
  fc.assert(property, { seed: 1 });
});
