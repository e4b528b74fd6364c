import { randomUUID } from "node:crypto";
import { formatDuration } from "../../../shared/platform/duration.ts";
import type { HookEvent } from "../../agents/claude/hooks/events.ts";
import { fireTestHook } from "../../agents/claude/setup/hook-probe.ts";
import { hooksStatus, otherAccountsHooks } from "../../agents/claude/setup/install.ts";
import { findProgram } from "../../platform/programs.ts";
import type { Tracking } from "../../sessions/index.ts";
import type { Tracked } from "../../sessions/sessions.ts";
import { type Finding, failed, ok, warning } from "./check.ts";

const INSTALL = "Run `pocketdeck hooks install`.";

export function checkHooksInstalled(home: string, claudeVersion: string | undefined): Finding {
  const { state, disabled, events, missingEvents, settingsPath } = hooksStatus(home, claudeVersion);
  if (state === "missing") return failed("The hooks are not installed.", INSTALL, settingsPath);
  if (disabled)
    return failed("No hook runs.", 'Remove "disableAllHooks" from Claude Code\'s settings.', settingsPath);
  if (!findProgram("curl"))
    return failed("The hooks need curl.", "Run `brew install curl` or `apt install curl`.");
  const lacking = otherAccountsHooks(home, claudeVersion).filter(({ installed }) => !installed);
  if (state === "installed" && lacking.length) {
    const paths = lacking.map((other) => other.settingsPath).join(", ");
    return warning("Another account's hooks are missing or out of date.", "Run `pocketdeck setup`.", paths);
  }
  if (state === "installed") return ok(`Installed for ${events.length} events.`, settingsPath);
  const missing = missingEvents.length ? ` Missing: ${missingEvents.join(", ")}.` : "";
  const outdated = missingEvents.includes("PermissionRequest") ? failed : warning;
  return outdated(`The hooks are out of date.${missing}`, INSTALL, settingsPath);
}

/** Watches for what shows that hooks fire, or that they do not, and gives the check. */
export function watchHooks({ hooks, sessions }: Tracking): () => Promise<Finding> {
  const startedAt = Date.now();
  let lastHeardAt: number | undefined;
  /** Those that began a turn on this server's watch, which a hook would have told of. */
  const worked = new WeakSet<Tracked>();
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

  return async () => {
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
  };
}
