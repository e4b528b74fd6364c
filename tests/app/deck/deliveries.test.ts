import { expect, test, vi } from "vitest";
import { describeDeliveries, sendToEach } from "../../../web/app/deck/deliveries.ts";

// Each session's id is how its call ends.
vi.mock("../../../web/client/client.ts", () => ({
  api: async (_, { params }) => (params.id === "ok" ? {} : Promise.reject({ code: params.id })),
}));
vi.mock("../../../web/client/store.ts", () => ({ member: (_, id) => ({ title: id }) }));
vi.mock("../../../web/client/device.ts", () => ({}));
vi.mock("../../../web/client/kept.ts", () => ({}));

test("a broadcast does not call a prompt failed that may have arrived", async () => {
  const deliveries = {};
  const ids = ["ok", "machine_down", "machine_dropped", "unreachable", "not_confirmed", "prompt_refused"];
  await sendToEach(ids, { id: "1", text: "Go on" }, (id, delivery) => {
    deliveries[id] = delivery;
  });
  expect(describeDeliveries(deliveries)).toBe(
    "Sent to 1. Skipped: “machine_down”. Not confirmed: “machine_dropped”, “unreachable”, “not_confirmed”. Failed: “prompt_refused”.",
  );
});
