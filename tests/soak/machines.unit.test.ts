import { expect, test } from "vitest";
import { pushFaults } from "./machines.ts";

const FAR = "0123456789ab";
const names = new Map([
  ["", "home"],
  [FAR, "far1"],
]);
const push = (at: number, id: string, machine: string) => ({
  at,
  payload: { notification: { tag: `/inbox/${id}`, title: `${machine} · app` } },
});
const kindsIn = (pushes, outages = []) =>
  Object.entries(pushFaults(pushes, names, outages)).flatMap(([kind, found]) => (found.length ? kind : []));

test("the soak sees a push that comes twice, or under another machine's name", () => {
  const twice = [push(1000, `${FAR}~a`, "far1"), push(9000, `${FAR}~a`, "far1")];
  expect(kindsIn([twice[0], push(2000, "a", "home")])).toEqual([]);
  expect(kindsIn([push(1000, `${FAR}~a`, "home")])).toEqual(["pushMisnamed"]);
  expect(kindsIn(twice, [{ from: 6000, to: 7000 }])).toEqual(["pushedTwice"]);
  expect(kindsIn(twice, [{ from: 1010, to: 7000 }])).toEqual(["pushedAgainAfterKill"]);
});
