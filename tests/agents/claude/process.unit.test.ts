import { expect, test } from "vitest";
import { isClaudeProcess } from "../../../server/agents/claude/sessions/process.ts";

test.for([
  "claude",
  "claude --resume 3f2a",
  "claude fix src/app.ts",
  "./claude",
  "/opt/homebrew/bin/claude /review",
  "/opt/homebrew/bin/claude tidy up",
  "/Users/김 민지/.local/bin/claude -c",
  "/Users/dev/.local/share/claude/versions/2.1.0 --print",
  "/usr/lib/node_modules/@anthropic-ai/claude-code/bin/claude.exe",
  "node /usr/local/bin/claude --continue",
  "node node_modules/.bin/claude",
  "/Users/dev/Library/Application Support/fnm/node --no-warnings /lib/@anthropic-ai/claude-code/cli.js",
])("%s is Claude Code", (command) => {
  expect(isClaudeProcess({ command })).toBe(true);
});

test.for([
  "/bin/sh /Users/dev/bin/claude",
  "/bin/sh ./claude --continue",
  "bash bin/claude",
  "tmux new /opt/homebrew/bin/claude",
  "caffeinate /Users/dev/.local/share/claude/versions/2.1.0",
  "vim claude",
  "node server.js /usr/local/bin/claude",
  "claude-helper",
  "node",
])("%s is not", (command) => {
  expect(isClaudeProcess({ command })).toBe(false);
});
