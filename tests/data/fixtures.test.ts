import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { strFromU8, unzipSync } from "fflate";
import { expect, test } from "vitest";
import { openDatabase } from "../../server/platform/database.ts";
import { testSandbox } from "../support/deck.ts";
import { ROOT } from "../support/sandbox.ts";
import { clientFor, startServer } from "../support/server.ts";
import { todoCommand } from "../todos/support.ts";
import { countRows, type Facts, FIXTURES } from "./fixture.ts";

/** Sets the clock back, or the years would expire the fixture's token and all that has a retention. */
const clockAt = (instant: number) => `const Real = Date, behind = Real.now() - ${instant};
globalThis.Date = class extends Real {
  constructor(...parts) { super(...(parts.length ? parts : [Date.now()])); }
  static now() { return Real.now() - behind; }
};`;

test.each(readdirSync(FIXTURES))("the data folder in %s opens with all that it held", async (name) => {
  const sandbox = await testSandbox();
  const { "facts.json": stored, ...files } = unzipSync(readFileSync(join(FIXTURES, name)));
  const facts: Facts = JSON.parse(strFromU8(stored));
  for (const [path, bytes] of Object.entries(files))
    sandbox.write(join(sandbox.dataDir, path.slice("data/".length)), bytes);

  openDatabase(sandbox.dataDir, expect.unreachable, join(ROOT, "migrations")).$client.close();
  expect(countRows(sandbox.dataDir)).toMatchObject(facts.rows);

  sandbox.env.NODE_OPTIONS = `--require=${sandbox.write(join(sandbox.root, "clock.cjs"), clockAt(facts.madeAt))}`;
  const [list] = readdirSync(join(sandbox.dataDir, "todos"));
  const todo = todoCommand(sandbox, { CLAUDE_CODE_SESSION_ID: basename(list, ".json") });
  expect(await todo.show()).toMatchObject([{ text: "Plan" }, { text: "Build" }]);

  const phone = clientFor((await startServer(sandbox)).url, facts.cookie);
  // Pushes for replies and failed turns are now on for every device.
  Object.assign((facts.replies.push as { preferences: object }).preferences, { finished: true, error: true });
  for (const [path, reply] of Object.entries(facts.replies)) {
    expect(await phone.get(`/api/${path}`), path).toMatchObject({ status: 200, body: reply });
  }
  // Its tmux is long gone, and with it the prompt that was pending.
  expect(await phone.sessions()).toContainEqual(
    expect.objectContaining({ title: "Named by hand", state: "ended" }),
  );
  expect((await phone.inbox()).filter(({ sessionId }) => sessionId)).toEqual([]);
  const { prompts } = (await phone.get("/api/history")).body;
  expect(prompts.map(({ verdict }) => verdict)).toEqual(["none", "allowed"]);
});
