import { randomUUID } from "node:crypto";
import type { Check } from "../../../../shared/host/contract.ts";
import { formatDuration } from "../../../../shared/platform/duration.ts";
import { check, type Finding, failed, note, ok, warning } from "../../../platform/checks.ts";
import type { Config } from "../../../platform/config.ts";
import { findProgram, isAtLeast } from "../../../platform/programs.ts";
import type { SessionHost } from "../../agent.ts";
import type { AgentSession } from "../../session.ts";
import type { AgentChecks } from "../../setup.ts";
import type { HookEvent } from "../hooks/events.ts";
import type { HookIntake } from "../hooks/intake.ts";
import { claudeVersion, hasClaude, TESTED_VERSION } from "../settings/version.ts";
import { fireTestHook } from "./hook-probe.ts";
import { hooksStatus, otherAccountsHooks } from "./install.ts";
import { OLDEST_VERSION } from "./install-entries.ts";
import { checkSignIn } from "./sign-in.ts";

const INSTALL = "Run `pocketdeck hooks install`.";

function checkClaude(version: string | undefined): Finding {
  if (!version) {
    return failed(
      "Claude Code was not found.",
      'Put `claude` on the PATH, or set "claudeCommand" in config.json.',
    );
  }
  if (!isAtLeast(version, OLDEST_VERSION)) {
    return failed(`Claude Code ${version} cannot be answered by a hook.`, "Run `claude update`.");
  }
  return isAtLeast(TESTED_VERSION, version)
    ? ok(`Claude Code ${version}.`)
    : note(`Claude Code ${version} is newer than ${TESTED_VERSION}, with which this pocketdeck was tested.`);
}

function checkHooksInstalled(home: string, version: string | undefined): Finding {
  const { state, disabled, events, missingEvents, settingsPath } = hooksStatus(home, version);
  if (state === "missing") return failed("The hooks are not installed.", INSTALL, settingsPath);
  if (disabled)
    return failed("No hook runs.", 'Remove "disableAllHooks" from Claude Code\'s settings.', settingsPath);
  if (!findProgram("curl"))
    return failed("The hooks need curl.", "Run `brew install curl` or `apt install curl`.");
  const lacking = otherAccountsHooks(home, version).filter(({ installed }) => !installed);
  if (state === "installed" && lacking.length) {
    const paths = lacking.map((other) => other.settingsPath).join(", ");
    return warning("Another account's hooks are missing or out of date.", "Run `pocketdeck setup`.", paths);
  }
  if (state === "installed") return ok(`Installed for ${events.length} events.`, settingsPath);
  const missing = missingEvents.length ? ` Missing: ${missingEvents.join(", ")}.` : "";
  const outdated = missingEvents.includes("PermissionRequest") ? failed : warning;
  return outdated(`The hooks are out of date.${missing}`, INSTALL, settingsPath);
}

export function checksWithoutServer(home: string, config: Config | undefined): AgentChecks {
  const version = claudeVersion(config?.claudeCommand ?? ["claude"]);
  return {
    isPresent: hasClaude(config?.claudeCommand ?? []),
    program: check("claude", "Claude Code", async () => checkClaude(await version)),
    settings: [check("hooks", "Hooks", async () => checkHooksInstalled(home, await version))],
    events: [],
  };
}

/** Adds what only the server can tell, since a service has neither the terminal's variables nor its permissions. */
export function checksInServer(
  home: string,
  config: Config | undefined,
  hooksFire: Promise<Check>,
): AgentChecks {
  const checks = checksWithoutServer(home, config);
  const signIn = check("sign-in", "Sign-in", () => checkSignIn(config?.claudeCommand ?? ["claude"]));
  return { ...checks, settings: [signIn, ...checks.settings], events: [hooksFire] };
}

/** Watches for what shows that hooks fire, or that they do not, and gives the check. */
export function watchHooks(sessions: SessionHost, hooks: HookIntake): () => Promise<Check> {
  const startedAt = Date.now();
  let lastHeardAt: number | undefined;
  /** Those that began a turn since this server started, which a hook would have told of. */
  const worked = new WeakSet<AgentSession>();
  hooks.on("event", (_, session) => {
    if (session) lastHeardAt = Date.now();
  });
  sessions.on("changed", (session) => {
    if (session.status?.kind === "busy" && session.status.since > startedAt) worked.add(session);
  });

  async function testArrives(): Promise<boolean> {
    const id = randomUUID();
    let arrived = false;
    const listen = ({ conversationId }: HookEvent): void => {
      arrived ||= conversationId === id;
    };
    hooks.on("event", listen);
    await fireTestHook(id).finally(() => hooks.off("event", listen));
    return arrived;
  }

  async function checkEvents(): Promise<Finding> {
    if (!(await testArrives())) return failed("A test event did not reach the server.", INSTALL);
    const silent = sessions.live().filter((session) => worked.has(session) && !session.heard);
    if (silent.length) {
      return failed(
        `Sessions that have worked without sending a hook: ${silent.length}.`,
        "Restart Claude Code there. If that is not enough, see whether its `/hooks` lists pocketdeck's.",
        silent.map(({ view }) => view.title).join(", "),
      );
    }
    const real = lastHeardAt
      ? `a session's last one ${formatDuration(Date.now() - lastHeardAt)} ago`
      : "no session has had one to send yet";
    return ok(`A test event arrived, and ${real}.`);
  }
  return () => check("hooks-fire", "Hook events", checkEvents);
}
