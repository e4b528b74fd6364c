import fc from "fast-check";
import { expect, test } from "vitest";
import { buildPayload } from "../../../server/inbox/push/notice.ts";
import { isPushService } from "../../../server/inbox/push/subscriptions.ts";
import { vapidSubject } from "../../../server/inbox/push/transport.ts";
import { PushPayload } from "../../../shared/inbox/push/contract.ts";
import { MAX_PAYLOAD_BYTES } from "../../../shared/inbox/push/limits.ts";

test("any text fits Apple's limit, cut between characters", () => {
  const piece = fc.constantFrom("한", "👩‍👩‍👧", '"', "\\", "\n", "a", "é");
  fc.assert(
    fc.property(
      fc.array(piece, { minLength: 1, maxLength: 8 }),
      fc.integer({ min: 1, max: 4000 }),
      (pieces, times) => {
        const text = pieces.join("").repeat(times);
        const notice = { topic: "waiting", title: text, body: text, discreet: "", path: "/inbox/1" } as const;
        const payload = buildPayload(notice, {
          origin: "https://deck.example.com",
          hideDetails: false,
          badge: 3,
        });
        const kept = PushPayload.parse(JSON.parse(payload)).notification.body.replace(/…$/, "");
        expect(Buffer.byteLength(payload)).toBeLessThanOrEqual(MAX_PAYLOAD_BYTES);
        expect(kept).toMatch(/^(한|👩‍👩‍👧|["\\\naé])+$/u);
        expect(text.startsWith(kept)).toBe(true);
      },
    ),
    { seed: 1, numRuns: 40 },
  );
});

test.each([
  ["https://web.push.apple.com/x", "", true],
  ["https://fcm.googleapis.com/fcm/send/x", "", true],
  ["https://updates.push.services.mozilla.com/x", "", true],
  ["https://push.example.com:8443/x", " a.example.com, Push.Example.com:8443 ", true],
  ["https://push.example.com:9000/x", "push.example.com:8443", false],
  ["http://web.push.apple.com/x", "", false],
  ["https://web.push.apple.com.example.com/x", "", false],
  ["https://web.push.apple.com@example.com/x", "", false],
  ["https://127.0.0.1/x", "", false],
])("%s with extra hosts %j is a push service: %s", (endpoint, extra, known) => {
  expect(isPushService(endpoint, extra)).toBe(known);
});

test("the VAPID subject is always a public address", () => {
  expect(vapidSubject("https://deck.example.com")).toBe("https://deck.example.com");
  for (const url of [
    null,
    "https://localhost:8443",
    "https://mac.local",
    "https://127.0.0.1",
    "http://deck.example.com",
  ]) {
    expect(vapidSubject(url)).toBe(vapidSubject(null));
    expect(vapidSubject(url)).toMatch(/^https:\/\/[a-z.]+\.(com|org)\//);
  }
});
