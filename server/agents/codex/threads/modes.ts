import { z } from "zod";
import { AppError } from "../../../../shared/errors.ts";
import { folded } from "../../../../shared/platform/folded.ts";
import type { Mode } from "../../../../shared/sessions/steering/contract.ts";
import type { AppServer } from "../app-server/client.ts";
import { type Settings, WithThread } from "./protocol.ts";

export const PLAN_MODE = "plan";

interface KnownMode extends Mode {
  /** What makes it. A mode with none is offered only to a session that is in it. */
  settings?: object;
}

const asking = (permissions: string, approvalsReviewer = "user"): object => ({
  permissions,
  approvalsReviewer,
  approvalPolicy: "on-request",
});

/** The choices of Codex's /permissions, and its plan mode. */
const MODES: KnownMode[] = [
  {
    name: "auto",
    label: "Auto",
    description: "Works in the project freely, and asks to go beyond it",
    settings: asking(":workspace"),
  },
  {
    name: "auto-review",
    label: "Approve for me",
    description: "Asks only about what looks risky",
    settings: asking(":workspace", "auto_review"),
  },
  {
    name: "read-only",
    label: "Read only",
    description: "Asks about edits and the network",
    settings: asking(":read-only"),
  },
  { name: PLAN_MODE, label: "Plan", description: "Proposes a plan before any change", settings: {} },
  { name: "never", label: "Never ask", description: "Refuses whatever its sandbox does not allow" },
  { name: "full-access", label: "Full access", description: "Runs with no sandbox" },
];

/** The mode that it is in, leaving plan mode aside. */
export function permissionsOf(settings: Settings): string {
  const sandbox = (settings.sandboxPolicy ?? settings.sandbox)?.type;
  if (sandbox !== "readOnly" && sandbox !== "workspaceWrite") return "full-access";
  if (settings.approvalPolicy === "never") return "never";
  if ((settings.approvalsReviewer ?? "user") !== "user") return "auto-review";
  return sandbox === "readOnly" ? "read-only" : "auto";
}

export const modeOf = (settings: Settings): string =>
  settings.collaborationMode?.mode === PLAN_MODE ? PLAN_MODE : permissionsOf(settings);

export function modesOnOffer(current: string | null): Mode[] {
  const offered = MODES.filter(({ name, settings }) => settings || name === current);
  return offered.map(({ name, label, description }) => ({ name, label, description }));
}

/** Holds from the thread's next turn. `now` are its settings, if they are known. Returns the mode's name. */
export async function setMode(
  server: AppServer,
  threadId: string,
  typed: string,
  now: Settings | undefined,
): Promise<string> {
  const mode = MODES.find(({ name, label }) => [name, folded(label)].includes(folded(typed)));
  const names = modesOnOffer(null).map(({ name }) => name);
  if (!mode) throw new AppError("unknown_mode", `There is no such mode. Try ${names.join(", ")}.`);
  // Leaving plan mode must not replace a person's own profile with the nearest of ours.
  const keepsPermissions = now && permissionsOf(now) === mode.name;
  if (!mode.settings && !keepsPermissions) throw new AppError("mode_unavailable");
  const { thread } = await server.call("thread/read", { threadId }, WithThread);
  const collaborationMode = {
    mode: mode.name === PLAN_MODE ? PLAN_MODE : "default",
    settings: { model: thread.model, reasoning_effort: thread.reasoningEffort, developer_instructions: null },
  };
  const settings = { threadId, collaborationMode, ...(!keepsPermissions && mode.settings) };
  await server.call("thread/settings/update", settings, z.unknown());
  return mode.name;
}
