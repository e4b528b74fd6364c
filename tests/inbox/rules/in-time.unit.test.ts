import { execFileSync } from "node:child_process";
import { closeSync, constants, openSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { actOf } from "../../../server/agents/claude/calls/rule-subject.ts";
import { ruleInTime } from "../../../server/inbox/rules/in-time.ts";
import { ProjectFiles } from "../../../server/platform/project-files.ts";
import { projectWithLinks, rulesOf } from "./project.ts";

const { app } = projectWithLinks();

test("while a project's files block, a plain deny holds, and any other call is asked", async () => {
  const rules = await rulesOf(["deny Read .env", "deny Bash git push"]);
  const log = { warn: vi.fn(), error: vi.fn() };
  const effectOf = async (tool, input) =>
    (await ruleInTime(rules, actOf({ tool, input }), { session: app, current: app }, log)).effect;
  const effects = () =>
    Promise.all([
      effectOf("Read", { file_path: join(app, ".env") }),
      effectOf("Bash", { command: "cd src && git push origin" }),
      // Only a lookup shows that this is a link to .env.
      effectOf("Read", { file_path: join(app, "src/innocent.md") }),
    ]);

  // Opening a named pipe waits for its other end.
  const pipe = join(app, "pipe");
  execFileSync("mkfifo", [pipe]);
  onTestFinished(() => closeSync(openSync(pipe, constants.O_RDWR)));
  const blocked = new ProjectFiles(app).read(pipe).catch((error) => error.code);
  expect(await effects()).toEqual(["deny", "deny", "ask"]);
  // From now on, each lookup fails at once.
  expect(await blocked).toBe("folder_blocked");
  expect(await effects()).toEqual(["deny", "deny", "ask"]);
  expect(log.error).not.toHaveBeenCalled();
});
