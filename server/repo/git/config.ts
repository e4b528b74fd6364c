import { githubPage } from "../../../shared/repo/github.ts";

interface Setting {
  key: string;
  value: string;
  /** Set by the repository, and so by whoever made it, not by the user's own files. */
  local: boolean;
}

export type GitConfig = Setting[];

/** From the records of `git config --list --show-scope -z`. */
export function parseConfig(records: string[]): GitConfig {
  return records.flatMap((record, at) => {
    if (at % 2 === 0) return [];
    const [key = "", ...value] = record.split("\n");
    return { key, value: value.join("\n"), local: /^(local|worktree)$/.test(records[at - 1] ?? "") };
  });
}

export function setting(config: GitConfig, key: string): string | undefined {
  return config.findLast((one) => one.key === key)?.value;
}

export type Settings = [key: string, value: string][];

/** Settings that outrank every config file, in each git that inherits them. */
export function settingsEnvironment(settings: Settings): NodeJS.ProcessEnv {
  const first = Number(process.env.GIT_CONFIG_COUNT) || 0;
  const variables = settings.flatMap(([key, value], at) => [
    [`GIT_CONFIG_KEY_${first + at}`, key],
    [`GIT_CONFIG_VALUE_${first + at}`, value],
  ]);
  return { ...Object.fromEntries(variables), GIT_CONFIG_COUNT: String(first + settings.length) };
}

/** Turns off each way in which merely reading a repository would lock it, or run a program of its choosing. */
export function harmlessEnvironment(config: GitConfig): NodeJS.ProcessEnv {
  const filters = config.flatMap(({ key, local }) => (local && /^filter\..*\./s.exec(key)?.[0]) || []);
  const overrides: Settings = [
    // `true` is git's own daemon. Anything else names a program.
    ["core.fsmonitor", setting(config, "core.fsmonitor") === "true" ? "true" : ""],
    ["core.hooksPath", "/dev/null"],
    ["diff.suppressBlankEmpty", "false"],
    ...[...new Set(filters)].flatMap(
      (filter): Settings => [
        [`${filter}clean`, ""],
        [`${filter}process`, ""],
        [`${filter}required`, "false"],
      ],
    ),
  ];
  return {
    ...settingsEnvironment(overrides),
    GIT_OPTIONAL_LOCKS: "0",
    // A partial clone would fetch what it lacks, through whatever its config names.
    GIT_ALLOW_PROTOCOL: "",
    LC_ALL: "C",
  };
}

/** `origin`, or the only remote there is. */
export function mainRemote(config: GitConfig): string | undefined {
  const names = new Set(config.flatMap(({ key }) => /^remote\.(.+)\.url$/.exec(key)?.[1] ?? []));
  return names.has("origin") ? "origin" : names.size === 1 ? [...names][0] : undefined;
}

/** The main remote's page on GitHub. Its address may be a shorthand that `insteadOf` spells out. */
export function githubOf(config: GitConfig): string | null {
  const url = setting(config, `remote.${mainRemote(config)}.url`) ?? "";
  const spelledOut = config.flatMap(({ key, value }) => {
    const start = /^url\.(.+)\.insteadof$/.exec(key)?.[1];
    return start && url.startsWith(value) ? start + url.slice(value.length) : [];
  });
  return [url, ...spelledOut].map(githubPage).find(Boolean) ?? null;
}
