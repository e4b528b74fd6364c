import type { Headless } from "../../headless.ts";
import { rulesHookForRuns } from "../setup/install.ts";
import { headlessArguments } from "./arguments.ts";
import { entriesOf, refusalsOf, resultOf } from "./output.ts";

const ENVIRONMENT = {
  CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD: "1",
  // Memory would be a channel between roles.
  CLAUDE_CODE_DISABLE_AUTO_MEMORY: "1",
  // The rules' paths are relative, so a `cd` must not last.
  CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR: "1",
};

/** `home` is the data folder. */
export const headlessIn = (home: string): Headless => ({
  projectGuides: ["CLAUDE.md", ".claude/CLAUDE.md"],
  apiKeyVariable: "ANTHROPIC_API_KEY",
  defaultModels: { design: "claude-opus-5", impl: "claude-opus-4-8" },
  reportsCost: true,
  prepare: (run, { scratch }) => ({
    args: headlessArguments(run, scratch, rulesHookForRuns(home)),
    env: ENVIRONMENT,
  }),
  entriesOf,
  resultOf,
  refusalsOf,
});
