import { realpathSync } from "node:fs";
import { homedir } from "node:os";
import { expect, test } from "vitest";
import { forOtherMachines, forThisMachine } from "../../server/inbox/rules/portable.ts";

const home = realpathSync(homedir());
const rule = (effect, tool, pattern, project = null) => ({ id: "a", effect, tool, pattern, project });

test.each([
  [rule("deny", "Read", `${home}/.ssh`), [`${home}/.ssh`, "~/.ssh"]],
  [rule("deny", "Read", `${home}-other/key`), [`${home}-other/key`]],
  [rule("ask", "Edit", "/private/etc/hosts"), ["/private/etc/hosts", "/etc/hosts"]],
  [rule("allow", "Edit", `${home}/notes`), ["~/notes"]],
  [rule("allow", "Bash", `${home}/bin/tool`), [`${home}/bin/tool`]],
  [rule("deny", "Read", ".env", "/work/app"), []],
])("%j goes to another machine as %j", (stored, patterns) => {
  expect(forOtherMachines([stored]).map(({ pattern }) => pattern)).toEqual(patterns);
});

test("an allow from the home starts at this machine's own home folder", () => {
  expect(forThisMachine(rule("allow", "Edit", "~/notes")).pattern).toBe(`${home}/notes`);
});
