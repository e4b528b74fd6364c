// Runs the tests that depend on tmux's version on the oldest that is allowed and the newest that conda-forge has.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import which from "which";
import { OLDEST_TMUX } from "../server/tmux/version.ts";

const ROOT = join(import.meta.dirname, "..");
const BUILDS = { oldest: `tmux==${OLDEST_TMUX}`, newest: "tmux" };

const micromamba = which.sync("micromamba", { nothrow: true });

/** Undefined, after saying why, if this machine cannot get that build. */
function install(name, spec) {
  const prefix = join(ROOT, "node_modules", ".cache", "tmux", spec.replace("==", "-"));
  const tmux = join(prefix, "bin", "tmux");
  if (!existsSync(tmux) && micromamba) {
    const channel = ["--override-channels", "--channel", "conda-forge"];
    spawnSync(micromamba, ["create", "--yes", "--quiet", "--prefix", prefix, ...channel, spec], {
      stdio: "inherit",
    });
  }
  if (existsSync(tmux)) return tmux;
  const reason = micromamba ? `micromamba could not install ${spec}` : "micromamba is not on the PATH";
  console.warn(`NOT TESTED on the ${name} tmux: ${reason}. POCKETDECK_TEST_TMUX names a build of your own.`);
  return undefined;
}

for (const [name, spec] of Object.entries(BUILDS)) {
  const tmux = install(name, spec);
  if (!tmux) continue;
  console.log(`On the ${name} version, ${execFileSync(tmux, ["-V"], { encoding: "utf8" }).trim()}:`);
  const options = { cwd: ROOT, stdio: "inherit", env: { ...process.env, POCKETDECK_TEST_TMUX: tmux } };
  const vitest = join(ROOT, "node_modules", ".bin", "vitest");
  if (spawnSync(vitest, ["run", "tests/tmux/versions.test.ts"], options).status !== 0) process.exitCode = 1;
}
