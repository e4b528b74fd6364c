// macOS keeps some folders from a program until the person has answered a dialog, and it asks for the
// service separately from the terminal. A tmux server has the permissions of whoever started it.
import { homedir } from "node:os";
import { join } from "node:path";
import { type Finding, failed, note, ok, warning } from "../../platform/checks.ts";
import { childEnvironment } from "../../platform/programs.ts";
import { run } from "../../platform/run.ts";
import { shellWord } from "../../platform/shell-word.ts";
import { HOME_SOCKET } from "../../sessions/panes.ts";
import { literal, tmuxArguments, tmuxPath } from "../../tmux/tmux.ts";

type Access = "open" | "waiting" | "refused";

const ALWAYS_TRIED = ["Documents", "Desktop"];
/** Few keep a project there, and each folder that is tried costs the person a dialog. */
const TRIED_IF_USED = ["Downloads", "Library/Mobile Documents"];

const SETTINGS = "System Settings, Privacy & Security, Files & Folders";

function accessShownBy(said: Promise<string>): Promise<Access> {
  const judge = (text: string): Access => (text.includes("Operation not permitted") ? "refused" : "open");
  return said.then(judge, ({ killed, stderr }) => (killed ? "waiting" : judge(stderr ?? "")));
}

/** In a child, which has this process's permissions and can be ended while it waits. */
function serverAccess(folder: string, timeoutMs: number): Promise<Access> {
  return accessShownBy(run("ls", [folder], { timeoutMs }).then(() => ""));
}

/** Not through `tmux()`, which would take the wait for a tmux server that has stopped answering. */
function tmuxAccess(folder: string, timeoutMs: number): Promise<Access> {
  const test = `ls ${shellWord(folder)} 2>&1 >/dev/null | grep -q 'Operation not permitted'`;
  const command = ["if-shell", literal(test), "display-message -p 'Operation not permitted'"];
  const options = { env: childEnvironment(), timeoutMs };
  return accessShownBy(run(tmuxPath(), tmuxArguments(HOME_SOCKET, [command]), options));
}

/** `projects` are the folders that sessions have run in. A dialog may stay unanswered for `waitMs`. */
export async function checkFolders(projects: string[], waitMs: number): Promise<Finding> {
  const isUsed = (name: string): boolean =>
    projects.some((project) => `${project}/`.startsWith(`${join(homedir(), name)}/`));
  const names = [...ALWAYS_TRIED, ...TRIED_IF_USED.filter(isUsed)];
  const tried = await Promise.all(
    names.map(async (name) => {
      const folder = join(homedir(), name);
      const [server, tmux] = await Promise.all([serverAccess(folder, waitMs), tmuxAccess(folder, waitMs)]);
      return { name, server, tmux };
    }),
  );
  const list = (some: string[]): string => new Intl.ListFormat("en").format(some);
  const where = (access: Access, ...sides: ("server" | "tmux")[]): string[] =>
    tried.filter((one) => sides.some((side) => one[side] === access)).map(({ name }) => name);

  const waiting = where("waiting", "server", "tmux");
  if (waiting.length) {
    return (waiting.some(isUsed) ? failed : warning)(
      `A privacy dialog waits for an answer about ${list(waiting)}. Until then, a project there does not open.`,
      "Answer it on the Mac's own screen.",
    );
  }
  const refused = where("refused", "server", "tmux");
  if (!refused.length) return ok(`The service may open ${list(names)}.`);
  const [who, fix] = where("refused", "server").length
    ? ["the service", `Allow it under ${SETTINGS}, and run \`pocketdeck service install\`.`]
    : ["tmux", `Under ${SETTINGS}, allow the terminal that started tmux. Or end tmux with its sessions.`];
  const summary = `macOS keeps ${who} out of ${list(refused)}`;
  return refused.some(isUsed)
    ? failed(`${summary}, where you have a project.`, fix)
    : note(`${summary}. For a project there, allow it under ${SETTINGS}.`);
}
