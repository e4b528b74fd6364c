import { cpSync, existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, test } from "vitest";
import { startClaude, startPane } from "../../support/claude.ts";
import { testSandbox } from "../../support/deck.ts";
import { bash } from "../../support/model.ts";
import { ROOT, type Sandbox } from "../../support/sandbox.ts";
import { clientFor } from "../../support/server.ts";
import { npmIn } from "./npm.ts";

/** Set by `npm run test:install`. SQLite is then compiled for each Node, against its own headers. */
const MATRIX = process.env.INSTALL_NODES?.split(delimiter);
const TIMEOUT_MS = (MATRIX ? 60 : 15) * 60_000;
const SCRIPTS = "--allow-scripts=better-sqlite3,node-pty";

/** With the installed command alone: hooks, the server, the app, pairing, and one approval. */
async function runMainJob(sandbox: Sandbox, name: string) {
  const pocketdeck = async (...args: string[]) => {
    const { code, stdout, stderr } = await sandbox.run("pocketdeck", [...args, "--json"]);
    expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
    return JSON.parse(stdout);
  };
  expect((await pocketdeck("hooks", "install")).installed).toBe(true);
  const server = await startPane(sandbox, [
    "sh",
    "-c",
    "trap : INT; pocketdeck up --port 0 2>&1 | cat; echo ended; read _",
  ]);
  await server.sees("is serving at");
  const { url, code } = await pocketdeck("pair");
  const { origin } = new URL(url);
  const paired = await clientFor(origin).post("/api/pair", { code, name });
  const phone = clientFor(origin, paired.headers.getSetCookie()[0]?.split(";")[0]);
  const [script] = /\/assets\/[^"]+\.js/.exec((await phone.get("/")).body) ?? [];
  expect((await phone.get(script)).status).toBe(200);

  sandbox.model.script(`Make ${name}`, bash(`touch ${name}`));
  const claude = await startClaude(sandbox);
  await claude.prompt(`Make ${name}`);
  const item = await phone.item(`touch ${name}`);
  expect(existsSync(join(sandbox.project, name))).toBe(false);
  expect((await phone.answer(item, { decision: "allow" })).status).toBe(200);
  await expect.poll(() => existsSync(join(sandbox.project, name))).toBe(true);
  await server.press("C-c");
  await server.sees("ended");
}

function expectOnlyWhatItNeeds(folder: string) {
  const files = readdirSync(folder, { recursive: true, encoding: "utf8" });
  const own = files.filter((file) => !file.startsWith("node_modules"));
  const allowed = /^((deploy|dist|hooks|migrations)(\/|$)|(LICENSE|README\.md|package\.json)$)/;
  expect(own.filter((file) => !allowed.test(file) || /\.(tsx?|map)$|snapshot\.json/.test(file))).toEqual([]);
  const { dependencies } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  // The rest is bundled, and belongs under devDependencies.
  expect(Object.keys(dependencies)).toEqual(["better-sqlite3", "node-pty"]);
}

test.for(MATRIX ?? [process.execPath])(
  "installs from a tarball and from a git URL, and does its main job, with %s",
  { timeout: TIMEOUT_MS },
  async (node) => {
    const sandbox = await testSandbox();
    const npm = npmIn(sandbox, node);
    const source = await npm.copyOfCheckout();
    if (!MATRIX) await npm.offerPrebuilt(ROOT);

    // As a release would be packed, but for the build, which the install from git goes through.
    cpSync(join(ROOT, "dist"), join(source, "dist"), { recursive: true });
    const packed = await npm.run(["pack", "--ignore-scripts", "--pack-destination", sandbox.home], source);
    await npm.run(["install", "--global", SCRIPTS, `./${packed.split("\n").at(-1)}`]);
    expectOnlyWhatItNeeds(npm.installed);
    await runMainJob(sandbox, "from-tarball");

    // The fix that is named for a missing binary is one that works.
    await npm.offerPrebuilt(npm.installed);
    rmSync(join(npm.installed, "node_modules", "better-sqlite3", "build"), { recursive: true });
    const { stderr } = await sandbox.run("pocketdeck", ["up", "--port", "0"]);
    const [, command, folder] = /install script has not run\. Run `npm (.+)` in (.+)\.$/m.exec(stderr) ?? [];
    expect(folder, stderr).toBe(npm.installed);
    await npm.run(command.split(" "), folder);
    expect((await sandbox.run("pocketdeck", ["doctor"])).stdout).toContain("the native modules load");

    await npm.run(["uninstall", "--global", "pocketdeck"]);
    expect(existsSync(npm.installed)).toBe(false);
    await npm.run([
      "install",
      "--global",
      "--install-links",
      "--allow-git=all",
      SCRIPTS,
      `git+file://${source}`,
    ]);
    rmSync(source, { recursive: true });
    expectOnlyWhatItNeeds(npm.installed);
    await runMainJob(sandbox, "from-git");
  },
);
