// A role's `allow` is written as Claude Code's rules, so that its config means the same with either agent.
import type { TomlTable } from "smol-toml";

export interface Allowances {
  /** These may take further arguments. */
  commands: string[];
  exactCommands: string[];
  searchesWeb: boolean;
}

/** Throws for a rule that Codex cannot follow, since leaving it out would fail later and less clearly. */
export function readAllowances(rules: string[]): Allowances {
  const allowed: Allowances = { commands: [], exactCommands: [], searchesWeb: false };
  for (const rule of rules) {
    const [, command, wildcard] = /^Bash\(([^*]+?)([: ]\*)?\)$/s.exec(rule) ?? [];
    if (command) allowed[wildcard ? "commands" : "exactCommands"].push(command.replace(/\\([\\()])/g, "$1"));
    else if (rule === "WebSearch") allowed.searchesWeb = true;
    // Reading needs no rule.
    else if (!/^(mcp__|(Read|Grep|Glob)\b)/.test(rule))
      throw new Error(
        `Codex cannot follow the rule "${rule}" in "allow". It takes Bash(command), Bash(command:*), WebSearch and mcp__ rules.`,
      );
  }
  return allowed;
}

/**
 * The servers of a `.mcp.json` that have a rule, each with only the tools that the rules name. `variables` are
 * passed on to one that is a command.
 */
export function mcpServersFor(
  servers: Record<string, unknown>,
  rules: string[],
  variables: string[],
): TomlTable {
  const entries = Object.entries(servers).flatMap(([name, server]) => {
    const prefix = `mcp__${name}__`;
    const tools = rules
      .map((rule) => (`${rule}__` === prefix ? `${prefix}*` : rule))
      .flatMap((rule) => (rule.startsWith(prefix) ? rule.slice(prefix.length) : []));
    if (!tools.length) return [];
    const { command, args, env, url, headers } = server as TomlTable;
    const settings = {
      ...(url ? { url, http_headers: headers } : { command, args, env, env_vars: variables }),
      enabled_tools: tools.includes("*") ? undefined : tools,
      default_tools_approval_mode: "approve",
    };
    return [[name, settings]];
  });
  return Object.fromEntries(entries);
}
