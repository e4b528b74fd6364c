import type { Check } from "../../../../shared/host/contract.ts";
import { CHECK_TIMEOUT_MS, LINK_TRY_MS } from "../../../../shared/host/limits.ts";
import { check, type Finding, failed, note, ok, warning } from "../../../platform/checks.ts";
import type { Config } from "../../../platform/config.ts";
import { TESTED_WITH } from "../../../platform/package.ts";
import { childEnvironment, findUserProgram, isAtLeast } from "../../../platform/programs.ts";
import { run } from "../../../platform/run.ts";
import type { AgentChecks } from "../../setup.ts";
import type { AppServer, Trouble } from "../app-server/client.ts";
import { sandboxProblem } from "../headless/sandbox-probe.ts";
import { codexHome } from "../settings/home.ts";
import { readUserConfig } from "../settings/user-config.ts";

const TESTED_VERSION: string = TESTED_WITH["@openai/codex"];
const RESTART = "Run `codex app-server daemon restart`, which interrupts the turns that are under way.";

type Command = [program: string, ...args: string[]];

const ask = ([program, ...leading]: Command, args: string[], timeoutMs: number): Promise<string> =>
  run(program, [...leading, ...args], { env: childEnvironment(), timeoutMs });

async function checkVersion(command: Command): Promise<Finding> {
  const said = await ask(command, ["--version"], CHECK_TIMEOUT_MS).catch(() => "");
  const version = /codex\S* (\d+\.\d+\.\d+)/.exec(said)?.[1];
  if (!version) return failed("Codex does not run.", "See what `codex --version` says.", command[0]);
  if (version === TESTED_VERSION) return ok(`Codex ${version}.`);
  const tested = `${TESTED_VERSION}, with which this pocketdeck was tested.`;
  return isAtLeast(version, TESTED_VERSION)
    ? note(`Codex ${version} is newer than ${tested}`)
    : warning(`Codex ${version} is older than ${tested}`, "Run `codex update`.");
}

async function checkSettings(command: Command): Promise<Finding> {
  // It reads the config first, so it also tells of a mistake there.
  const complaint = await ask(command, ["login", "status"], LINK_TRY_MS).then(
    () => undefined,
    ({ stderr = "" }: { stderr?: string }) => stderr.trim(),
  );
  if (complaint?.includes("Error loading config"))
    return failed("Its config.toml has a mistake.", "Correct it.", complaint);
  const config = readUserConfig();
  if ((config.features as Record<string, unknown> | undefined)?.daemon_auto_start === false) {
    const fix = "Remove daemon_auto_start from its config.toml.";
    return warning("Codex starts no app server, so its requests may not get here.", fix, codexHome());
  }
  if (complaint === undefined) return ok("Codex is signed in when pocketdeck starts it.", codexHome());
  return (config.model_provider ?? "openai") === "openai"
    ? warning("Codex is not signed in when pocketdeck starts it.", "Run `codex login`.", codexHome())
    : note("It has a provider of its own, whose sign-in was not checked.", codexHome());
}

async function checkSandbox(command: Command): Promise<Finding> {
  const problem = await sandboxProblem(command);
  return problem
    ? warning("It does not work, so Codex cannot play a role in a loop.", problem.fix, problem.said)
    : ok("It works.");
}

const TROUBLES: Record<Trouble, Finding> = {
  absent: note("None is running. Codex starts one with its first session."),
  silent: failed("It does not answer.", RESTART),
  unknown: failed(
    "It is a version that pocketdeck does not understand.",
    `Update Codex and pocketdeck. ${RESTART}`,
  ),
};

/** There are none on a machine without Codex. Only the server has an `appServer` to report on. */
export function checksFor(config: Config | undefined, appServer?: AppServer): AgentChecks {
  const [name = "codex", ...leading] = config?.codexCommand ?? [];
  const found = findUserProgram(name);
  async function ifInstalled(
    id: string,
    title: string,
    look: (command: Command) => Finding | Promise<Finding>,
  ): Promise<Check | undefined> {
    const program = await found;
    return program ? check(id, title, () => look([program, ...leading])) : undefined;
  }
  const connection = ({ trouble, version }: AppServer): Finding =>
    trouble ? TROUBLES[trouble] : ok(`Connected to version ${version}.`);
  return {
    isPresent: found.then(Boolean),
    program: ifInstalled("codex", "Codex", checkVersion),
    settings: [
      ifInstalled("codex-settings", "Codex settings", checkSettings),
      ifInstalled("codex-sandbox", "Codex sandbox", checkSandbox),
    ],
    events: appServer
      ? [ifInstalled("codex-app-server", "Codex app server", () => connection(appServer))]
      : [],
  };
}
