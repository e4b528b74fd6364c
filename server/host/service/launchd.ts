import { homedir, userInfo } from "node:os";
import { join } from "node:path";
import { SERVICE_WAIT_MS } from "../../../shared/host/limits.ts";
import { fillTemplate } from "../../platform/package.ts";
import { poll } from "../../platform/poll.ts";
import { control, type Manager } from "./manager.ts";

const LABEL = "local.pocketdeck";
const FIX = "Log in at the Mac's own screen, and allow it under Login Items in System Settings.";

const escapeXml = (text: string): string => text.replace(/[&<>]/g, (one) => `&#${one.charCodeAt(0)};`);

export function launchd(launchctl: string): Manager {
  const domain = `gui/${userInfo().uid}`;
  const target = `${domain}/${LABEL}`;
  const path = join(homedir(), "Library", "LaunchAgents", `${LABEL}.plist`);
  const call = (...args: string[]): Promise<string> => control(launchctl, args, FIX);
  const print = (): Promise<string | undefined> => call("print", target).catch(() => undefined);

  async function unload(): Promise<void> {
    if ((await print()) === undefined) return;
    await call("bootout", target);
    // bootout returns early, and until the job is gone a bootstrap fails with "Input/output error".
    await poll(async () => (await print()) === undefined, SERVICE_WAIT_MS);
  }

  return {
    name: "launchd",
    path,
    definition: (script) => fillTemplate("launchd.plist", { label: LABEL, script }, escapeXml),
    async load() {
      await unload();
      await call("enable", target);
      await call("bootstrap", domain, path);
    },
    unload,
    pid: async () => Number(/^\s*pid = (\d+)/m.exec((await print()) ?? "")?.[1]) || null,
  };
}
