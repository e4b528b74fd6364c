// Builds the package when npm packs it or installs it from git.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";

// npm hands its flags down, and refuses this one outside a global install.
delete process.env.npm_config_allow_scripts;

// To stderr, since `npm pack` prints the tarball's name on stdout.
const npm = (...args) => execFileSync("npm", [...args, "--global=false"], { stdio: ["ignore", 2, 2] });

// `npm ci` is followed by a build of the caller's own.
if (process.env.npm_command !== "ci") {
  // For a global install, npm leaves out the packages that the build needs. None needs its script.
  if (!existsSync("node_modules/vite")) npm("ci", "--include=dev", "--ignore-scripts", "--no-audit");
  npm("run", "build");
}
