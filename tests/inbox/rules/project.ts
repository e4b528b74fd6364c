import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll } from "vitest";
import { actOf, TOOLS } from "../../../server/agents/claude/calls/rule-subject.ts";
import { decide } from "../../../server/inbox/rules/decide.ts";
import { tidy } from "../../../server/inbox/rules/tidy.ts";
import { RuleDraft } from "../../../shared/inbox/rules/contract.ts";

/** A project with links that lead out of it, for one test file. */
export function projectWithLinks() {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "pocketdeck-")));
  afterAll(() => rmSync(root, { recursive: true }));
  const app = join(root, "app");
  for (const folder of ["app/src", "app-two", "outside/deep"])
    mkdirSync(join(root, folder), { recursive: true });
  writeFileSync(join(app, ".env"), "");
  symlinkSync(join(root, "outside/deep"), join(app, "src/out"));
  symlinkSync(join(root, "outside/missing"), join(app, "src/dangling"));
  symlinkSync(join(app, ".env"), join(app, "src/innocent.md"));
  symlinkSync("loop", join(app, "src/loop"));
  symlinkSync(app, join(root, "alias"));
  return { root, app };
}

/** From such as "allow Bash git status". */
export function rule(text: string, project?: string) {
  const [effect, tool, ...words] = text.split(" ");
  return tidy(RuleDraft.parse({ effect, tool, pattern: words.join(" "), project }), [TOOLS]);
}

export const rulesOf = (texts: string[]) => Promise.all(texts.map((text) => rule(text)));

export function decisionOn(
  rules: RuleDraft[],
  tool: string,
  input: object,
  session: string,
  current = session,
) {
  return decide(rules, actOf({ tool, input } as never) as never, { session, current });
}

export function put(path: string, content = "") {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
}
