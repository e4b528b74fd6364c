import { createHash } from "node:crypto";
import { inflateRawSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { cardsFor } from "../../../server/inbox/push/card.ts";
import { buildPayload } from "../../../server/inbox/push/notice.ts";
import { wasShown } from "../../../server/inbox/shown.ts";
import { MAX_PAYLOAD_BYTES } from "../../../shared/inbox/push/limits.ts";
import { spellContent } from "../../../shared/inbox/shown.ts";

const SESSION = { cwd: "/home/me/shop", title: "Ship it" };
const BASE = { id: "i", sessionId: "s", title: "A title", status: "pending", path: "direct", createdAt: 1 };
const CHANGES = { files: [{ path: "secret-plan.md", status: "added" }], more: 0, commits: 0 };

const sha256 = (text: string) => createHash("sha256").update(text).digest("base64url");
const noise = (lines: number) => Array.from({ length: lines }, (_, at) => sha256(`${at}`)).join("\n");
const permission = (command: string, more = {}) => ({
  ...BASE,
  kind: "permission",
  detail: { tool: "Bash", action: { type: "command", command }, fields: [], always: null, ...more },
});
const reply = (text: string) => ({
  ...BASE,
  kind: "reply",
  detail: { text, changes: CHANGES, abridged: false },
});

function push(item, { readsAll = true, hideDetails = false, body = "Bash" } = {}) {
  const notice = {
    topic: "waiting",
    title: "Ship it",
    body,
    discreet: "It waits.",
    path: "/inbox/i",
  } as const;
  const cards = cardsFor(item, SESSION, readsAll);
  const text = buildPayload(notice, { origin: "https://deck.example.com", hideDetails, badge: 1, cards });
  const { notification } = JSON.parse(text);
  const [address, packed] = notification.navigate.split("#card=");
  const card = packed && JSON.parse(inflateRawSync(Buffer.from(packed, "base64url")).toString());
  return { text, notification, address, card };
}

test("a push has the whole detail or none of it, within Apple's limit, and only in the fragment", () => {
  const sizes = new Set<boolean>();
  fc.assert(
    fc.property(fc.nat(150), fc.string({ unit: "grapheme", maxLength: 40 }), (lines, words) => {
      const item = permission(words + noise(lines));
      const { text, address, card } = push(item);
      expect(Buffer.byteLength(text)).toBeLessThanOrEqual(MAX_PAYLOAD_BYTES);
      expect(address).toBe("https://deck.example.com/inbox/i");
      expect(card).toMatchObject({ item: { title: "A title" }, session: SESSION });
      expect(card.item.detail ?? item.detail).toEqual(item.detail);
      sizes.add("detail" in card.item);
    }),
    { seed: 1, numRuns: 40 },
  );
  expect(sizes.size).toBe(2);
});

test("the lock screen hides what the card has", () => {
  const command = "PASSWORD=hunter2hunter2 ./deploy";
  const masked = push(permission(command), { body: command });
  const hidden = push(permission(command), { body: command, hideDetails: true });
  expect(masked.notification.body).toBe("PASSWORD=••• ./deploy");
  expect(hidden.notification).toMatchObject({ title: "pocketdeck", body: "It waits." });
  for (const { card } of [masked, hidden]) expect(card.item.detail.action.command).toBe(command);
});

test("a device that may not read all, and a reply that does not fit, get the reply's end", () => {
  const long = reply(`The start. ${"More words. ".repeat(300)}Go on?`);
  expect(push(long).card.item.detail).toEqual(long.detail);
  for (const { card } of [push(long, { readsAll: false }), push(reply(`The start. ${noise(200)} Go on?`))]) {
    expect(card.item.detail).toMatchObject({
      changes: null,
      abridged: true,
      text: expect.stringMatching(/Go on\?$/),
    });
    expect(JSON.stringify(card)).not.toMatch(/The start|secret-plan/);
  }
});

test("an answer fits each copy that a push can have had, and no other content", () => {
  const names = (item, shown, session = SESSION) =>
    wasShown(item, SESSION, sha256(spellContent(shown, session)));
  const item = permission("rm -rf build");
  const long = reply("Words. ".repeat(400));
  expect(names(item, push(item).card.item)).toBe(true);
  expect(names(item, permission("rm -rf build", { reasonUnread: true }))).toBe(true);
  expect(names(long, push(long, { readsAll: false }).card.item)).toBe(true);
  expect(names(long, { ...long, detail: { ...long.detail, changes: null } })).toBe(true);

  expect(names(item, permission("ls"))).toBe(false);
  expect(names(item, { ...item, detail: undefined })).toBe(false);
  expect(names(item, { ...item, path: "screen" })).toBe(false);
  expect(names(item, { ...item, sessionId: "other" })).toBe(false);
  expect(names(item, item, { ...SESSION, cwd: "/home/me/toy" })).toBe(false);
  expect(names(permission("rm -rf build", { reason: "A hook warns." }), item)).toBe(false);
  expect(names(long, reply(`Forged. ${long.detail.text}`))).toBe(false);
});
