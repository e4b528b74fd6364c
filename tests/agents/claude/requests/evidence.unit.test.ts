import fc from "fast-check";
import { expect, test } from "vitest";
import { weigh } from "../../../../server/agents/claude/requests/evidence.ts";
import { LAG_MS } from "../../../../server/agents/claude/requests/request.ts";
import { dialogFor, facts, RULE } from "./events.ts";

const ASKED_AT = 10_000;

const request = (command, more = {}) =>
  facts(command, ASKED_AT, { seen: true, waitingSince: ASKED_AT + 10, ...more });

function findings(requests, observation) {
  const waiting = requests.map((one, id) => ({ ...one, id, stage: { name: "waiting" } }));
  const found = weigh(waiting, observation, ASKED_AT + 10 * LAG_MS);
  return [...found.values()].map(({ over, learnt }) => ({ over, dialog: learnt.dialog }));
}

const waiting = { kind: "waiting", since: ASKED_AT + 10, steadySince: ASKED_AT + 10 };
const over = (requests, observation) => findings(requests, observation).map((finding) => finding.over);

test("a Yes in the terminal to the first of two ends that one alone", () => {
  const requests = [request("touch a"), request("touch b", { seen: false })];
  expect(over(requests, { status: waiting, screen: dialogFor("touch a", 2) })).toEqual([false, false]);
  expect(over(requests, { status: waiting, screen: dialogFor("touch b", 1) })).toEqual([true, false]);
});

test("a session file from before the request says nothing of it", () => {
  const fresh = request("ls", { seen: false, waitingSince: null });
  expect(over([fresh], { status: { kind: "busy", since: ASKED_AT - 1, steadySince: ASKED_AT - 1 } })).toEqual(
    [false],
  );
  expect(over([fresh], { status: { kind: "busy", since: ASKED_AT + 1, steadySince: ASKED_AT + 1 } })).toEqual(
    [true],
  );
});

test("a dialog is never given to another command, whatever its description says", () => {
  const commands = fc.uniqueArray(fc.stringMatching(/^[a-z;|&-]{1,6}$/), { minLength: 2, maxLength: 5 });
  const property = fc.property(commands, ([shown, ...others]) => {
    const screen = dialogFor(shown, others.length + 1, [RULE, others[0], RULE].join("\n"));
    const requests = [...others, shown].map((command) => request(command));
    const found = findings(requests, { status: waiting, screen });
    expect(found.map(({ dialog }) => dialog)).toEqual([...others.map(() => undefined), screen.dialog]);
  });
  fc.assert(property, { seed: 7 });
});

test("two requests for one command are both kept, and neither is given the dialog", () => {
  const found = findings([request("ls"), request("ls")], {
    status: waiting,
    screen: dialogFor("ls", 2),
  });
  expect(found).toMatchObject([
    { over: false, dialog: undefined },
    { over: false, dialog: undefined },
  ]);
});

test("a dialog is given to the file or URL that it asks about, whatever else it mentions", () => {
  function owners(calls, ...sections) {
    const { dialog } = dialogFor("", calls.length);
    const shown = { ...dialog, heading: sections[0].split("\n")[0], text: sections.join(`\n${RULE}\n`) };
    const requests = calls.map((call) => request("", { call }));
    const screen = { showing: "dialog", dialog: shown };
    return findings(requests, { status: waiting, screen }).map((finding) => Boolean(finding.dialog));
  }
  const edits = ["helpers.ts", "a.ts", "data.ts"].map((name) => ({
    tool: "Edit",
    input: { file_path: `/app/${name}` },
  }));
  const diff = '1 +import "./helpers.ts"; // data.ts';
  expect(owners(edits, "Edit file\na.ts", diff, "Do you want to make this edit to a.ts?")).toEqual([
    false,
    true,
    false,
  ]);
  expect(
    owners(edits.slice(0, 2), "Edit file\ndata.ts", diff, "Do you want to make this edit to data.ts?"),
  ).toEqual([false, false]);

  const fetches = ["https://a.test/long", "https://a.test/"].map((url) => ({
    tool: "WebFetch",
    input: { url },
  }));
  const fields = "url: https://a.test/\nprompt: Like url: https://a.test/long prompt: this";
  expect(owners(fetches, "Fetch", fields, "Do you want to allow Claude to fetch this content?")).toEqual([
    false,
    true,
  ]);
});
