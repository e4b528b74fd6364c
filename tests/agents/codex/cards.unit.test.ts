import { expect, test } from "vitest";
import { askAboutCommand } from "../../../server/agents/codex/requests/command.ts";
import { askForMcpServer } from "../../../server/agents/codex/requests/elicitation.ts";
import { askForPermissions } from "../../../server/agents/codex/requests/permissions.ts";
import { askQuestions } from "../../../server/agents/codex/requests/questions.ts";
import { ruleOn } from "../../../server/agents/codex/requests/rules.ts";

test.each([
  ["/bin/zsh -lc 'npm test'", "npm test"],
  ["/bin/bash -c ls", "ls"],
  [`/bin/bash -lc "echo 'a' \\""'$B"'`, `echo 'a' "$B"`],
  ["/bin/sh -c 'one\ntwo'", "one\ntwo"],
])("the script of %j is %j", (command, script) => {
  expect(askAboutCommand({ command }).card.detail.action.command).toBe(script);
});

test.each([
  "./bash -lc ls",
  "/tmp/bin/bash -lc ls",
  "/bin/bash -lc ls more",
  "/bin/bash -lc 'ls",
  "/bin/sh -c ls;id",
])("%j is shown and judged whole", (command) => {
  const { card, acts } = askAboutCommand({ command });
  expect([card.detail.action.command, acts[0].command]).toEqual([command, command]);
});

test("only the decisions that Codex offers are sent", () => {
  const ask = (...availableDecisions: unknown[]) => askAboutCommand({ command: "ls", availableDecisions });
  const sent = (asked, decision: string) => asked.resultFor({ decision }).decision;
  expect(ask("accept", "cancel").card.detail).toMatchObject({ always: null, denyStopsTurn: true });
  expect(sent(ask("accept", "cancel"), "deny")).toBe("cancel");
  expect(sent(ask("accept", "cancel", "decline"), "deny")).toBe("decline");
  expect(sent(ask("accept", "acceptForSession", "cancel"), "always")).toBe("acceptForSession");
  expect(ask("acceptForever", "cancel").resultFor).toBeUndefined();
});

test("Always never saves a host's ban", () => {
  const host = (action: string) => ({
    applyNetworkPolicyAmendment: { network_policy_amendment: { host: "docs.rs", action } },
  });
  const { acts, resultFor } = askAboutCommand({
    networkApprovalContext: { host: "docs.rs", protocol: "https" },
    availableDecisions: ["accept", host("deny"), host("allow"), "cancel"],
  });
  expect(acts).toMatchObject([{ type: "fetch", url: "https://docs.rs" }]);
  expect(resultFor({ decision: "always" })).toEqual({ decision: host("allow") });
});

test.each([
  { kind: "writeStdin" },
  { additionalPermissions: { network: { enabled: true } } },
  { environmentId: "cloud" },
  { reason: "`ls` requires approval by policy" },
])("no rule allows a command that comes with %j", (more) => {
  expect(askAboutCommand({ command: "ls" }).acts[0].doubt).toBeUndefined();
  expect(askAboutCommand({ command: "ls", ...more }).acts[0].doubt).toBeDefined();
});

test.each([
  [["allow", "allow"], "allow"],
  [["allow", undefined], undefined],
  [["allow", "ask"], "ask"],
  [["ask", "deny"], "deny"],
  [[], undefined],
])("a request whose parts are ruled %j is ruled %s", async (effects, effect) => {
  const rules = { answer: async (act) => ({ effect: act.effect, why: "" }) };
  const ask = { acts: effects.map((one) => ({ effect: one })), resultFor: () => ({}) };
  expect((await ruleOn(rules, ask, "/"))?.effect).toBe(effect);
});

test("a secret, and a permission that a card cannot show, are not answered from here", () => {
  const questions = [{ id: "key", header: "Key", question: "Your key?", isSecret: true }];
  expect(askQuestions({ questions }).resultFor).toBeUndefined();
  expect(() => askForPermissions({ permissions: { camera: true } })).toThrow();
});

test("an MCP server's link is shown, and an MCP tool's Always takes the shorter scope", () => {
  const link = askForMcpServer({ serverName: "notes", mode: "url", url: "https://notes.example/in" });
  expect(link.card.detail.text).toContain("https://notes.example/in");
  expect(link.resultFor({ option: "Decline" })).toEqual({ action: "decline" });

  const _meta = { codex_approval_kind: "mcp_tool_call", tool_name: "save", persist: ["always", "session"] };
  const call = askForMcpServer({ serverName: "notes", mode: "form", requestedSchema: {}, _meta });
  expect(call.resultFor({ decision: "always" })).toEqual({ action: "accept", _meta: { persist: "session" } });
});
