import type { AgentChoices } from "../../../../shared/sessions/contract.ts";

/** What the app offers for a new session. Claude Code takes other models too, by their full names. */
export const OFFERED = {
  models: [
    { value: "opus", label: "Opus" },
    { value: "sonnet", label: "Sonnet" },
    { value: "haiku", label: "Haiku" },
  ],
  modes: [
    { value: "auto", label: "Auto" },
    { value: "default", label: "Manual" },
    { value: "acceptEdits", label: "Accept edits" },
    { value: "plan", label: "Plan" },
  ],
};

export const LAUNCH_MODES = [
  ...OFFERED.modes.map(({ value }) => value),
  "manual",
  "dontAsk",
  "bypassPermissions",
];

/** Goes last on the command line. */
export function choiceArguments({ model, mode, prompt }: AgentChoices): string[] {
  return [
    ...(model ? ["--model", model] : []),
    ...(mode ? ["--permission-mode", mode] : []),
    // Even after "--", a lone word such as "update" would be run as a subcommand.
    ...(prompt ? ["--", /^[a-z-]+$/.test(prompt) ? `${prompt} ` : prompt] : []),
  ];
}

/** The options that shape a whole session, by the number of values that each takes. */
const LASTING_OPTIONS = new Map(
  (
    [
      [
        0,
        "--allow-dangerously-skip-permissions --ax-screen-reader --bare --brief --chrome --no-chrome " +
          "--disable-slash-commands --exclude-dynamic-system-prompt-sections --ide --restricted " +
          "--safe-mode --strict-mcp-config --verbose",
      ],
      [
        1,
        "--agent --agents --append-system-prompt --append-system-prompt-file --autocompact --effort " +
          "--fallback-model --plugin-dir --plugin-url --setting-sources --settings --system-prompt " +
          "--system-prompt-file --system-prompt-snapshot",
      ],
      [
        Infinity,
        "--add-dir --allowedTools --allowed-tools --betas --disallowedTools --disallowed-tools " +
          "--mcp-config --tools",
      ],
    ] as const
  ).flatMap(([count, names]) => names.split(" ").map((name) => [name, count] as const)),
);

/** Each option of a command line, with the words that follow it. */
function optionsIn(args: string[]): { name: string; values: string[] }[] {
  const options: { name: string; values: string[] }[] = [];
  let isValue = false;
  for (const word of args) {
    if (isValue || !word.startsWith("-")) {
      options.at(-1)?.values.push(word);
      isValue = false;
      continue;
    }
    if (word === "--") break;
    const [name = "", ...values] = word.split(/=(.*)/s, 2);
    options.push({ name, values });
    isValue = !values.length && Boolean(LASTING_OPTIONS.get(name));
  }
  return options;
}

/** What of a command line still holds when its session is resumed: not its prompt, nor how it began. */
export function lastingArguments(args: string[]): string[] {
  return optionsIn(args).flatMap(({ name, values }) => {
    // The mode is passed separately, so keep bypass mode available without turning it on.
    if (name === "--dangerously-skip-permissions") return "--allow-dangerously-skip-permissions";
    const count = LASTING_OPTIONS.get(name);
    return count === undefined ? [] : [name, ...values.slice(0, count)];
  });
}

export function choicesIn(args: string[]): Pick<AgentChoices, "model" | "mode"> {
  const wordAfter = (option: string): string | undefined =>
    optionsIn(args)
      .findLast(({ name }) => name === option)
      ?.values[0]?.split(" ")[0];
  return { model: wordAfter("--model"), mode: wordAfter("--permission-mode") };
}

export function savesConversation(args: string[]): boolean {
  return !optionsIn(args).some(({ name }) => name === "--no-session-persistence");
}
