import { expect, test } from "vitest";
import { ofAgentsInUse } from "../../server/host/doctor/machine.ts";

function agent(id: string, isPresent: boolean) {
  const check = Promise.resolve({ id });
  return { isPresent: Promise.resolve(isPresent), program: check, settings: [check], events: [check] };
}

test.each([
  [true, true, "aaabbb"],
  [false, true, "bbb"],
  [false, false, "aaabbb"],
])("with the agents present (%s, %s), the doctor shows the checks %s", async (a, b, shown) => {
  const kept = ofAgentsInUse([agent("a", a), agent("b", b)]);
  const checks = await Promise.all(
    kept.flatMap(({ program, settings, events }) => [program, ...settings, ...events]),
  );
  expect(checks.map((check) => check?.id).join("")).toBe(shown);
});
