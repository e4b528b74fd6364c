import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Config } from "../../server/platform/config.ts";
import { Shapes } from "./shapes.ts";
import { code, commentOn, ROOT, table } from "./sources.ts";

const ENVIRONMENT = [
  ["POCKETDECK_HOME", "The [data folder](../data.md). The default is `~/.pocketdeck`."],
  ["POCKETDECK_TMUX_SOCKET", "The path of the tmux socket for new sessions. The default is tmux's own."],
  [
    "POCKETDECK_PUSH_HOSTS",
    "Push hosts to accept beside the known services, as `host[:port]`, with commas between.",
  ],
  ["POCKETDECK_IGNORE", "Set for one Claude Code, it makes the hook script do nothing."],
  ["CLAUDE_CONFIG_DIR", "Claude Code's own folder, as it reads it."],
] as const;

export async function settingsPage(): Promise<string> {
  const source = readFileSync(join(ROOT, "server", "platform", "config.ts"), "utf8");
  const defaults: Record<string, unknown> = Config.parse({});
  const rows = Object.entries(Config.shape).map(([key, schema]) => [
    code(key),
    code(new Shapes().of(schema, "input")),
    defaults[key] === undefined ? "none" : code(JSON.stringify(defaults[key])),
    commentOn(source, `${key}:`),
  ]);
  return `# Settings

## config.json

It is in the data folder, may hold comments, and is read when the server starts. A flag of \`pocketdeck up\` wins over it. A mistake stops the start, and is named by key and line.

${table(["Key", "Type", "Default", "Meaning"], rows)}

## Environment

${table(
  ["Variable", "Meaning"],
  ENVIRONMENT.map(([name, meaning]) => [code(name), meaning]),
)}
`;
}
