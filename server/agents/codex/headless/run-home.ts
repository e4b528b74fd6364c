// Each run gets a Codex home of its own. So it has none of the user's permissions, hooks, MCP servers or
// memories, leaves no conversation behind, and never meets the app server, which would list it as a session.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { stringify, type TomlTable } from "smol-toml";
import { packagePath } from "../../../platform/package.ts";
import { shellWord } from "../../../platform/shell-word.ts";
import type { HeadlessCommand, HeadlessRun, RunPlace } from "../../headless.ts";
import { shareAccount } from "./account.ts";
import { mcpServersFor, readAllowances } from "./allowances.ts";
import { isWithin, type RolePolicy, realPathOf } from "./policy.ts";
import { strictSchema } from "./strict-schema.ts";

const FEATURES_OFF = [
  // Keys typed into a running shell pass no hook.
  "unified_exec_tty",
  // A run that cannot reach its model must end, and say so.
  "unbounded_connection_retries",
  ...["apps", "plugins", "memories", "goals", "browser_use", "computer_use", "image_generation"],
];

const PLAIN_COMMAND = /^[\w./-]+( [\w./:=@,+%-]+)*$/;

function accessFor({ writes, hidden }: HeadlessRun, cwd: string, temporary: string): RolePolicy["access"] {
  const access: RolePolicy["access"] = {};
  const grant = (level: RolePolicy["access"][string], paths: string[]): void => {
    for (const path of paths) access[realPathOf(path)] = level;
  };
  const real = hidden.map(realPathOf);
  grant(
    "deny",
    real.filter((path) => !real.some((other) => other !== path && isWithin(other, path))),
  );
  // A shell needs this for a here-document.
  grant("write", [temporary]);
  if (!writes) return access;
  grant("write", [cwd, writes.buildFolder]);
  // By whole folders: the sandbox cannot guard a file that does not exist yet, or one that is replaced.
  const kept = new Set([".git", ...writes.except.map((path) => path.replace(/\/.*/, ""))]);
  grant(
    "read",
    [...kept].map((name) => join(cwd, name)),
  );
  return access;
}

/** A command that Codex's rules allow runs outside the sandbox, as do chains of them. */
function execRules({ commands, launcher }: RolePolicy, denied: string[]): string {
  const rule = (words: string[], decision: string): string =>
    `prefix_rule(pattern=${JSON.stringify(words)}, decision="${decision}")\n`;
  return [
    // Through `sh`, since Codex matches no program whose name is quoted.
    rule(["/bin/sh", launcher], "allow"),
    ...commands.filter((one) => PLAIN_COMMAND.test(one)).map((one) => rule(one.split(" "), "allow")),
    ...denied.map((one) => rule(one.split(" "), "forbidden")),
  ].join("");
}

function sandboxNote({ commands, exactCommands }: RolePolicy, { scratch }: RunPlace): string {
  const listed = [...commands, ...exactCommands].filter((one) => !one.includes(scratch));
  const nobody =
    "Nobody reads or answers messages during this run. In the result, a field that you leave out is null.";
  if (!listed.length) return nobody;
  return `${nobody}
Your sandbox has no network, and cannot write to .git. Only the commands below run outside it. Give each a call of its own, in the working folder, with plain or quoted arguments and no substitution or here-document:
${listed.map((one) => `- ${one}`).join("\n")}`;
}

function hooksFor(policyFile: string, dataFolder: string): TomlTable {
  const words = [process.execPath, packagePath("dist", "cli.js"), "loop", "check-call", policyFile];
  const run = `POCKETDECK_HOME=${shellWord(dataFolder)} ${words.map(shellWord).join(" ")}`;
  // Codex lets a call through if its hook fails in any other way.
  const orRefuse = "{ echo 'pocketdeck could not check this call.' >&2; exit 2; }";
  return {
    PreToolUse: [{ hooks: [{ type: "command", command: `${run} || ${orRefuse}` }] }],
    PostToolUse: [{ matcher: "Bash", hooks: [{ type: "command", command: run }] }],
  };
}

export function prepareRun(run: HeadlessRun, place: RunPlace, dataFolder: string): HeadlessCommand {
  const scratch = realPathOf(place.scratch);
  const cwd = realPathOf(place.cwd);
  const saved = (name: string, text: string): string => {
    const path = join(scratch, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text, { mode: 0o600 });
    return path;
  };
  // Codex refuses a home that lies under its temporary folder.
  const env = { CODEX_HOME: join(scratch, "codex"), TMPDIR: join(scratch, "tmp") };
  for (const folder of [...Object.values(env), join(scratch, "lines")]) mkdirSync(folder);

  const allowed = readAllowances(run.allow);
  // Where anything is hidden, Codex lets no command out of the sandbox.
  const isSealed = run.hidden.length > 0;
  const launcher = `exec ${shellWord(run.shell)} "\${0%/*}/lines/\${1##*/}"\n`;
  const policy: RolePolicy = {
    cwd,
    output: place.output,
    launcher: saved("outside", launcher),
    commands: isSealed ? [] : [...run.commands, ...allowed.commands],
    exactCommands: isSealed ? [] : allowed.exactCommands,
    access: accessFor(run, cwd, env.TMPDIR),
  };
  const variables = Object.keys(place.env).filter((name) => place.env[name] !== undefined);
  const config = {
    ...shareAccount(env.CODEX_HOME, place.env),
    ...(run.model && { model: run.model }),
    developer_instructions: `${run.rolePrompt}\n${sandboxNote(policy, place)}`,
    approval_policy: "never",
    default_permissions: "role",
    permissions: { role: { filesystem: { ":root": "read", ...policy.access } } },
    web_search: allowed.searchesWeb ? "live" : "disabled",
    project_doc_max_bytes: run.project ? undefined : 0,
    // Otherwise it may drop GIT_CONFIG_KEY_0 and the like as secrets, and with them the fence around git.
    shell_environment_policy: { inherit: "all", ignore_default_excludes: true },
    // A login shell may replace the PATH on which the build and test commands are found.
    allow_login_shell: false,
    agents: { enabled: false },
    features: Object.fromEntries(FEATURES_OFF.map((name) => [name, false])),
    mcp_servers: mcpServersFor(run.mcpServers, run.allow, variables),
    hooks: hooksFor(saved("policy.json", JSON.stringify(policy)), dataFolder),
  };
  saved("codex/config.toml", stringify(config));
  saved("codex/rules/role.rules", execRules(policy, run.deniedCommands));
  const args = [
    ["exec", "--json", "--ephemeral", "--skip-git-repo-check"],
    // The only hooks are the ones above: this home trusts no project, so a project's own are not loaded.
    ["--dangerously-bypass-hook-trust"],
    ["--output-schema", saved("schema.json", JSON.stringify(strictSchema(run.resultSchema)))],
    ["-"],
  ];
  return { args: args.flat(), env };
}
