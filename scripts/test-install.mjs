// Runs the install test on each supported Node: those given as arguments, or conda-forge's.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import which from "which";

const MAJORS = [20, 22, 24];

function fetchNode(major) {
  const folder = join(tmpdir(), `pocketdeck-node-${major}`);
  const node = join(folder, "bin", "node");
  const create = ["create", "--quiet", "--yes", "-p", folder, "-c", "conda-forge", `nodejs=${major}`];
  if (!existsSync(node)) execFileSync("micromamba", create, { stdio: "inherit" });
  return node;
}

const given = process.argv.slice(2).map((path) => resolve(path));
if (!given.length && !which.sync("micromamba", { nothrow: true })) {
  console.error("Install micromamba, or name each Node: npm run test:install -- /path/to/node …");
  process.exit(1);
}
const env = { ...process.env, INSTALL_NODES: (given.length ? given : MAJORS.map(fetchNode)).join(delimiter) };
const vitest = ["vitest", "run", "--reporter=verbose", "tests/host/install"];
process.exitCode = spawnSync("npx", vitest, { env, stdio: "inherit" }).status ?? 1;
