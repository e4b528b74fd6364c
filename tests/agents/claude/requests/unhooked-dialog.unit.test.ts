import { expect, test } from "vitest";
import { UnhookedDialog } from "../../../../server/agents/claude/requests/unhooked-dialog.ts";
import { dialogFor, file, INPUT_BOX } from "./events.ts";

function start() {
  const items = [];
  const dialog = new UnhookedDialog({
    raise: (request) => items[items.push({ ...request, id: items.length, status: "pending" }) - 1],
    get: (id) => items[id],
    revise: (id, changes) => Object.assign(items[id], changes),
    close: (id, status) => Object.assign(items[id], { status }),
  });
  const review = (status, screen, mayRaise = true) =>
    dialog.review({ id: "s", activity: { state: "working" } }, { status, screen }, mayRaise);
  return { dialog, items, review, cards: () => items.map(({ card, status }) => `${card.title} ${status}`) };
}

test("each dialog gets its own card, also when the same command is asked for again", () => {
  const { review, cards } = start();
  review(file("waiting", 1), dialogFor("early"), false);
  for (const [since, command] of [
    [1, "a"],
    [1, "a"],
    [2, "a"],
    [2, "b"],
  ])
    review(file("waiting", since), dialogFor(command));
  expect(cards()).toEqual(["Bash: a answered-elsewhere", "Bash: a answered-elsewhere", "Bash: b pending"]);
  review(file("busy", 3), INPUT_BOX);
  expect(cards().at(-1)).toBe("Bash: b answered-elsewhere");
});

test("a dialog cannot be answered while part of it is out of sight", () => {
  const { review, items, dialog } = start();
  const whole = dialogFor("a");
  review(file("waiting", 1), whole);
  review(file("waiting", 1), { ...whole, dialog: { ...whole.dialog, whole: false } });
  expect([items.map(({ path }) => path), dialog.dialog]).toEqual([["none"], undefined]);
});

test("a hook's request takes the card's place, unless keys are already on their way", () => {
  const { review, items, dialog, cards } = start();
  const waiting = file("waiting", 1);
  review(waiting, dialogFor("a"));
  expect(dialog.isBeingAnswered(waiting)).toBe(false);
  dialog.explained(waiting);
  review(waiting, undefined);
  expect(cards()).toEqual(["Bash: a gone"]);

  review(file("waiting", 2), dialogFor("b"));
  items[1].status = "answered";
  expect([2, 3].map((since) => dialog.isBeingAnswered(file("waiting", since)))).toEqual([true, false]);
});

test.each([
  ["tmux fails", () => Promise.reject(new Error("no answer")), 2],
  ["nothing confirms them", async () => "unconfirmed", 2],
  ["they are taken", async () => "taken", 1],
])("a dialog gets a new card only if its keys failed: %s", async (_what, press, count) => {
  const { review, items, dialog } = start();
  const waiting = file("waiting", 1);
  review(waiting, dialogFor("a"));
  items[0].status = "answered";
  await dialog.deliver(press).catch(() => {});
  review(waiting, INPUT_BOX);
  expect(items).toHaveLength(1);
  review(waiting, dialogFor("a"));
  expect(items).toHaveLength(count);
});
