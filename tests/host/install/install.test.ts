import { cpSync, existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, test } from "vitest";
import { testSandbox } from "../../support/deck.ts";
import { ROOT, type Sandbox } from "../../support/sandbox.ts";
import { npmIn } from "./npm.ts";

/** Set by `npm run test:install`. SQLite is then compiled, on a Node for which its package has no binary. */
const MATRIX = process.env.INSTALL_NODES?.split(delimiter);
const TIMEOUT_MS = (MATRIX ? 60 : 15) * 60_000;
const SCRIPTS = "--allow-scripts=better-sqlite3,node-pty";

async function expectSelfTestToPass(sandbox: Sandbox) {
  const { code, stdout } = await sandbox.run("pocketdeck", ["selftest", "--json"]);
  const { ok, steps } = JSON.parse(stdout);
  expect(steps.filter(({ status }) => status !== "ok")).toEqual([]);
  expect({ code, ok, last: steps.at(-1).id }).toEqual({ code: 0, ok: true, last: "restart" });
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
  "installs from a tarball and from a git URL, and passes its self-test, with %s",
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
    await expectSelfTestToPass(sandbox);

    const sqlite = join(npm.installed, "node_modules", "better-sqlite3");
    const isPrebuilt = existsSync(join(sqlite, "prebuilds"));
    const nodeMajor = Number.parseInt((await sandbox.run(node, ["-p", "process.versions.node"])).stdout, 10);
    expect(isPrebuilt).toBe(nodeMajor >= 22);
    if (!isPrebuilt) {
      // The fix that is named for a missing binary is one that works.
      await npm.offerPrebuilt(npm.installed);
      rmSync(join(sqlite, "build"), { recursive: true });
      const { stderr } = await sandbox.run("pocketdeck", ["up", "--port", "0"]);
      const [, command, folder] =
        /install script has not run\. Run `npm (.+)` in (.+)\.$/m.exec(stderr) ?? [];
      expect(folder, stderr).toBe(npm.installed);
      await npm.run(command.split(" "), folder);
      expect((await sandbox.run("pocketdeck", ["doctor"])).stdout).toContain("the native modules load");
    }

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
    await expectSelfTestToPass(sandbox);
  },
);
