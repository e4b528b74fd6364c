import { basename } from "node:path";
import { AppError } from "../../shared/errors.ts";
import { oneLine } from "../../shared/platform/visible-text.ts";
import { installShell, isOverridden, shellStatus, shellsInUse, uninstallShell } from "../host/shell/shell.ts";
import { SHELLS, type Shell } from "../host/shell/start-files.ts";
import { createDataFolder, dataFolder } from "../platform/home.ts";
import { type JsonFlag, report } from "./report.ts";

function shellNamed(typed: string): Shell {
  const shell = SHELLS.find((name) => name === basename(typed.trim().toLowerCase()));
  if (!shell) throw new AppError("bad_request", `"${oneLine(typed, 40)}" is not zsh, bash or fish.`);
  return shell;
}

async function describeShell(shell: Shell) {
  const status = await shellStatus(dataFolder(), shell);
  const overridden = status.state === "installed" && (await isOverridden(shell)) === true;
  const place = status.files.join(" and ");
  const texts = {
    missing: "Not installed. Run `pocketdeck shell install`.",
    outdated: "Incomplete or outdated. Run `pocketdeck shell install`.",
    installed: overridden
      ? `Installed in ${place}, but a new shell has a \`claude\` of your own, or stops reading before that line. Sessions do not start in tmux.`
      : `Installed in ${place}. In a new terminal, \`claude\` starts in tmux.`,
  };
  return { data: { ...status, overridden }, text: `${shell}: ${texts[status.state]}` };
}

async function describe(shells: Shell[]) {
  const all = [];
  for (const shell of shells) all.push(await describeShell(shell));
  const installed = all.length > 0 && all.every(({ data }) => data.state === "installed");
  const text = all.map((one) => one.text).join("\n") || "There is no zsh, bash or fish here.";
  return { data: { installed, shells: all.map(({ data }) => data) }, text };
}

export async function installShells(shells: Shell[]): Promise<{ data: object; text: string }> {
  const home = createDataFolder();
  let changed = false;
  for (const shell of shells) changed = (await installShell(home, shell)) || changed;
  const { data, text } = await describe(shells);
  return { data: { ...data, changed }, text };
}

export async function install(names: string[], flags: JsonFlag): Promise<void> {
  const { data, text } = await installShells(names.length ? names.map(shellNamed) : await shellsInUse());
  report(flags, data, text);
}

export async function uninstall(flags: JsonFlag): Promise<void> {
  const files = await uninstallShell(dataFolder());
  const text = files.length
    ? `Removed pocketdeck's line from ${files.join(", ")}.`
    : "There was nothing to take back.";
  report(flags, { installed: false, changed: files.length > 0, files }, text);
}

export async function status(flags: JsonFlag): Promise<void> {
  const { data, text } = await describe(await shellsInUse());
  report(flags, data, text);
}
