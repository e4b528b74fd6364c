// What `loop init` writes.

export const CONFIG_TEMPLATE = `// This repo's loop. Every key is optional, and is read again before each run.
{
  // The branch that the loop works on. null: the one checked out when a ticket starts.
  "branch": null,
  // After this many rounds, it asks you whether to go on.
  "maxRounds": 8,
  // false removes ANTHROPIC_API_KEY and CODEX_API_KEY from the roles' environment, so that logins are used.
  "keepApiKey": false,

  // "agent" is "claude" or "codex". A "model" of null is the default for that agent.
  // "allow" takes permission rules as Claude Code writes them, such as "Bash(make lint:*)" or "mcp__xcode__*".
  // Commands that only read (ls, cat, grep, git log, git diff and the like) need no rule.
  "designer": {
    "agent": "claude",
    "model": null,
    "timeLimitMinutes": 20,
    "allow": [],
    // For the recount. An interpreter here could read the report that the recount must not see.
    "recountAllow": ["Bash(bc:*)", "Bash(expr:*)"],
    // As in .mcp.json.
    "mcpServers": {}
  },
  // It may also edit files, commit, and run the three commands below.
  "implementer": {
    "agent": "claude",
    "model": null,
    "timeLimitMinutes": 60,
    "allow": [],
    "mcpServers": {}
  },

  // Each runs as it is written, with any pipes. {destination} and {buildDir} are filled in, for example:
  //   "command": "xcodebuild test -scheme App -destination '{destination}' -derivedDataPath {buildDir}",
  //   "destination": "platform=iOS Simulator,name=iPhone 16"
  "build": { "command": "", "destination": "" },
  "test": { "command": "", "destination": "" },
  "deviceTest": { "command": "", "destination": "" },
  // Keeps the loop's builds apart from yours. Also in $POCKETDECK_BUILD_DIR.
  "buildDir": "_bus/build",

  // A run waits while one of these programs runs, such as "Xcode" or "xcodebuild".
  "waitFor": [],
  // You get one push when it has waited this long, or is to rest this long.
  "starvedAfterMinutes": 30,

  // Kept for each agent. A spent window marks 100%, unless "limitUsd" or, for Codex, "limitTokens" states it.
  "quota": { "windowHours": 5, "restAtPercent": 70, "limitUsd": null, "limitTokens": null }
}
`;

export const PROMPT_TEMPLATES = {
  design: `You are the designer in a loop of two roles. You say what is to be built, and judge what was built.
You read; you never edit code or touch the git index.

- Make each acceptance criterion checkable, and name the raw data that would prove it.
- Keep a round small enough to be finished and measured.
- Believe data, not summaries. Look at the sample size, and at what was left out.
- Ask the person only for what is theirs to decide, or for a check that needs hands and eyes.
`,
  impl: `You are the implementer in a loop of two roles. You carry out the designer's instruction.

- Edit, build, test and commit on the current branch. Never push, merge or rewrite history.
- Save the unedited output behind every figure. The designer recounts from it without your report.
- Keep opinions out of data files and their names.
- Report a criterion that is not met as not met.
`,
};

// Git ignores the folder, so a role's commit, stash or checkout cannot move the baton.
export const IGNORE_TEMPLATE = "*\n";
