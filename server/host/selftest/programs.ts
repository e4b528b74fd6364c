import { basename } from "node:path";
import { findBrokenModule } from "../../platform/native-modules.ts";
import { findUserProgram } from "../../platform/programs.ts";
import { OLDEST_TMUX, supportFor } from "../../tmux/version.ts";
import type { Scratch } from "./scratch.ts";

/** Finds the user's own programs, lends them to the scratch home, and says their versions. */
export async function lendPrograms(scratch: Scratch, agentProgram: string): Promise<string> {
  async function lend(name: string, versionFlag: string): Promise<string | undefined> {
    const path = await findUserProgram(name);
    if (!path) throw new Error(`${name} was not found.`);
    scratch.provide(basename(name), path);
    return /\d+\.\d[\w.]*/.exec(await scratch.run(path, [versionFlag]))?.[0];
  }

  const broken = findBrokenModule();
  if (broken) throw new Error(broken.problem);
  const tmux = await lend("tmux", "-V");
  if (tmux && supportFor(tmux) === "too-old")
    throw new Error(`tmux ${tmux} is too old. Install ${OLDEST_TMUX} or later.`);
  const found = [
    ["Node", process.versions.node],
    ["tmux", tmux],
    ["curl", await lend("curl", "--version")],
    [basename(agentProgram), await lend(agentProgram, "--version")],
    [basename(scratch.env.SHELL ?? "")],
  ];
  return found.map((words) => words.join(" ").trim()).join(", ");
}
