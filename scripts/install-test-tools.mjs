// Installs the programs that the tests need and this machine lacks, or says which they are.
import { spawnSync } from "node:child_process";
import which from "which";
import { findTool, TOOLS } from "./test-tools.mjs";

const manager = process.platform === "darwin" ? "brew" : "apt";
const has = (program) => which.sync(program, { nothrow: true }) !== null;
const missing = () => Object.keys(TOOLS).filter((tool) => !findTool(tool));
const packagesFor = (tools) => tools.flatMap((tool) => TOOLS[tool][manager] ?? []);

/** The commands that install `packages` without asking anything, if there are such. */
function commandsFor(packages) {
  if (manager === "brew") return has("brew") ? [["brew", "install", ...packages]] : [];
  const isRoot = process.getuid() === 0;
  if (!has("apt-get") || (!isRoot && spawnSync("sudo", ["-n", "true"]).status !== 0)) return [];
  const apt = [...(isRoot ? [] : ["sudo", "-n"]), "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"];
  return [
    [...apt, "update"],
    [...apt, "install", "--yes", "--no-install-recommends", ...packages],
  ];
}

const needed = packagesFor(missing());
for (const [file, ...args] of needed.length ? commandsFor(needed) : []) {
  console.log(`> ${file} ${args.join(" ")}`);
  spawnSync(file, args, { stdio: "inherit" });
}

const left = missing();
if (left.length) {
  const command = `${manager === "brew" ? "brew" : "sudo apt-get"} install ${packagesFor(left).join(" ")}`;
  console.error(`The tests need ${left.join(", ")}. Run \`${command}\`, or the like on your system.`);
  process.exitCode = 1;
}
