// npm run fixture: uses every feature that stores something, and keeps the data folder as fixtures/<version>.zip.
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { strToU8, zipSync } from "fflate";
import { VERSION } from "../../server/platform/package.ts";
import { createPasskey } from "../access/authenticator.ts";
import { startClaude } from "../support/claude.ts";
import { createLoop, SUBSCRIBER } from "../support/loop.ts";
import { bash } from "../support/model.ts";
import { startPushService } from "../support/push-service.ts";
import { createSandbox, type Sandbox } from "../support/sandbox.ts";
import { type Client, startServer } from "../support/server.ts";
import { until } from "../support/wait.ts";
import { countRows, type Facts, FIXTURES } from "./fixture.ts";

const CONFIG = '// A comment.\n{ "passkeyMinutes": 30, "historyDays": 400 }\n';
const READS = ["devices", "deck", "rules", "snippets", "audit", "push", "passkey", "interrupted"];

/** Keys that change by themselves, or whose wording is free to. */
const PASSING = ["lastSeenAt", "placements", "action", "explanation"];

/** Returns the paths at which the results can be read, beside `READS`. */
async function useEverything(sandbox: Sandbox, phone: Client, subscription: object): Promise<string[]> {
  async function call(method: string, path: string, body?: unknown) {
    const reply = await phone.request(method, `/api/${path}`, body);
    if (reply.status !== 200) throw new Error(`${method} ${path}: ${JSON.stringify(reply.body)}`);
    return reply.body;
  }
  await call("POST", "push/subscription", subscription);
  await call("POST", "rules", { effect: "allow", tool: "Bash", pattern: "npm test" });
  await call("POST", "snippets", { text: "테스트를 돌려 줘" });
  await call("POST", "uploads?name=note.txt", "An upload.");

  const loop = await createLoop(sandbox, phone, {}, "looped");
  await loop.start();
  await loop.done();
  await call("POST", "worktrees", { cwd: loop.repo, branch: "side", command: ["cat"] });

  const pane = await startClaude(sandbox, { cwd: loop.repo, env: ["-u", "CLAUDE_CODE_OAUTH_TOKEN"] });
  const { id } = await phone.session({ pane: pane.id, state: "idle" });
  const { workspace } = await call("POST", "workspaces", { name: "Work" });
  const { group } = await call("POST", `workspaces/${workspace.id}/groups`, { name: "앱" });
  await call("PUT", `sessions/${id}/place`, { workspaceId: workspace.id, groupId: group.id });
  await call("PATCH", `sessions/${id}`, { title: "Named by hand" });

  sandbox.model.script(
    "Plan it",
    bash("pocketdeck todo set Plan Build && echo 1 > times.txt"),
    bash("touch pending"),
  );
  await call("POST", `sessions/${id}/prompt`, { id: "first", text: "Plan it" });
  const answered = await phone.item("todo set");
  await call("POST", `inbox/${answered.id}/answer`, { decision: "allow" });
  await phone.item("touch pending");
  const [{ path, version }] = (await call("GET", `sessions/${id}/changes`)).files;
  await call("POST", `sessions/${id}/discard`, { path, version });
  await until(async () =>
    (await call("GET", "push")).attempts.some(({ title }) => title.includes("touch pending")),
  );
  return [`inbox/${answered.id}`];
}

const sandbox = await createSandbox({ env: SUBSCRIBER });
try {
  const { subscription } = (await startPushService(sandbox)).subscribe();
  sandbox.write(join(sandbox.dataDir, "config.json"), CONFIG);
  await sandbox.pocketdeck("hooks", "install");
  const server = await startServer(sandbox);
  const [phone, guarded] = [
    await server.pair("full", "내 iPhone"),
    await server.pair("full", "With a passkey"),
  ];
  await createPasskey(server).enrol(guarded);
  // Only a reboot makes one of these.
  new Sqlite(join(sandbox.dataDir, "pocketdeck.db"))
    .exec(`INSERT INTO interrupted_sessions VALUES ('before-the-reboot', 'Old work', '/', ${Date.now()})`)
    .close();

  const replies = {};
  for (const path of [...(await useEverything(sandbox, phone, subscription)), ...READS])
    replies[path] = (await phone.get(`/api/${path}`)).body;
  await server.stop();
  const facts: Facts = {
    madeAt: Date.now(),
    cookie: phone.cookie,
    rows: countRows(sandbox.dataDir),
    replies,
  };
  const empty = Object.keys(facts.rows).filter((table) => !facts.rows[table]);
  if (empty.length) throw new Error(`Nothing was stored in ${empty.join(", ")}. Use that feature here too.`);

  const files = {
    "facts.json": strToU8(JSON.stringify(facts, (key, value) => (PASSING.includes(key) ? undefined : value))),
  };
  for (const name of readdirSync(sandbox.dataDir, { recursive: true, encoding: "utf8" })) {
    const path = join(sandbox.dataDir, name);
    // Logs name the checkout's own paths.
    if (statSync(path).isFile() && !name.startsWith("logs")) files[`data/${name}`] = readFileSync(path);
  }
  mkdirSync(FIXTURES, { recursive: true });
  writeFileSync(join(FIXTURES, `${VERSION}.zip`), zipSync(files));
  console.log(facts.rows, Object.keys(files));
} finally {
  await sandbox.dispose();
}
