import type { Role } from "../../../../shared/platform/roles.ts";
import { isIos } from "../../../ui/platform.ts";

export const ROLE_WORDS: Record<Role, { label: string; hint: string }> = {
  full: { label: "Full access", hint: "Everything, including typing to agents and managing devices." },
  approve: { label: "Approve only", hint: "Allows once, denies and picks options. Cannot type." },
  view: { label: "View only", hint: "Sees sessions and the inbox. Cannot answer." },
};

export function guessDeviceName(): string {
  const system = /iPhone|Android|Mac|Windows|Linux(?!.*Android)/.exec(navigator.userAgent)?.[0];
  return isIos() && system !== "iPhone" ? "iPad" : (system ?? "Browser");
}
