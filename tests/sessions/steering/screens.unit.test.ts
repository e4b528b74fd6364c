import { expect, test } from "vitest";
import { formIn } from "../../../server/agents/claude/calls/forms.ts";
import { effectOfEscape } from "../../../server/agents/claude/screen/escape.ts";
import { readHostQuestion } from "../../../server/agents/claude/screen/host-question.ts";
import { modeOnScreen } from "../../../server/agents/claude/screen/modes.ts";
import { isHeadless } from "../../../server/agents/claude/transcript/entrypoints.ts";
import { formProblem } from "../../../shared/inbox/form.ts";
import { wordBeingCompleted } from "../../../shared/sessions/steering/word.ts";

const RULE = "─".repeat(80);
const atPrompt = (above: string[], footer = ["  ⏸ manual mode on"]) =>
  [...above, RULE, "❯ ", RULE, ...footer].join("\n");
const asksAbout = (host: string, indent = "  ") => [
  `${indent}╭ Allow ${host} in the sandbox?`,
  `${indent}╰ ctrl+x y always · ctrl+x o this session · ctrl+x d deny`,
];

test("the mode is read from the footer, whatever the agent or a status line prints", () => {
  const footer = ["  ⏸ plan mode on", "  ⏵⏵ bypass permissions on (shift+tab to cycle)"];
  expect(modeOnScreen(atPrompt(["  ⏵⏵ auto mode on"], footer))).toBe("bypassPermissions");
  expect(modeOnScreen(atPrompt(["  ⏵⏵ auto mode on"], []))).toBeUndefined();
});

test("Esc is known to leave vim's insert mode first, and is never sent to a shell", () => {
  expect(effectOfEscape(atPrompt([]))).toBe("stops");
  expect(effectOfEscape(atPrompt([], ["  -- INSERT -- ⏵⏵ auto mode on"]))).toBe("leaves");
  expect(effectOfEscape("$ ")).toBeUndefined();
});

test("an agent cannot pass one host off as another", () => {
  const copy = asksAbout("harmless.invalid");
  expect(readHostQuestion(atPrompt([...copy, ...asksAbout("real.invalid", "")]))?.question).toContain("real");
  expect(readHostQuestion(atPrompt([...asksAbout("real.invalid"), ...copy]))?.options).toEqual([]);
});

test("only an entrypoint with a person at it may be kept waiting", () => {
  const all = ["", "cli", "claude-vscode", "sdk-cli", "sdk-py", "sdk-ts", "mcp", "yet-unknown"];
  expect(all.filter((entrypoint) => !isHeadless(entrypoint))).toEqual(["", "cli", "claude-vscode"]);
});

test.each([
  ["/", "/"],
  ["/mod", "/mod"],
  ["/model ", undefined],
  ["/usr/bin", undefined],
  ["see /model", undefined],
  ["read @src/회의", "@src/회의"],
  ['read @"my docs/no', '@"my docs/no'],
  ['read @"my docs/a" ', undefined],
  ["write to me@example.com", undefined],
])("in %j, the word to complete is %j", (text, word) => {
  expect(wordBeingCompleted(text)).toBe(word);
});

const properties = {
  mail: { type: "string", format: "email" },
  code: { type: "string", maxLength: 2 },
  count: { type: "integer", maximum: 3 },
  size: { type: "string", oneOf: [{ const: "s", title: "Small" }] },
  tags: { type: "array", minItems: 1, items: { anyOf: [{ const: "a", title: "A" }] } },
};

test.each([
  [{ mail: "me@example.com", code: "한글", count: 3, size: "s", tags: ["a"] }, undefined],
  [{ mail: "me" }, "mail takes an email address."],
  [{ code: "abc" }, "code takes at most 2 characters."],
  [{ count: 1.5 }, "count takes a whole number."],
  [{ size: "Small" }, "size takes one of its options."],
  [{ tags: ["a", "b"] }, "tags takes some of its options."],
  [{ other: true }, 'This form has no field "other".'],
])("a form filled in with %j has the problem %j", (values, problem) => {
  const form = formIn({ mcp_server_name: "notes", message: "?", requested_schema: { properties } });
  expect(formProblem(form?.fields ?? [], values as never)).toBe(problem);
});
