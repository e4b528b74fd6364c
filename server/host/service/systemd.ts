import { homedir } from "node:os";
import { join } from "node:path";
import { pathSetting } from "../../platform/home.ts";
import { fillTemplate } from "../../platform/package.ts";
import { control, type Manager } from "./manager.ts";

const UNIT = "pocketdeck.service";
const FIX = "It needs a systemd user session: log in directly, not through su or sudo.";

/** systemd reads C escapes in quotes, and expands % and $ even there. */
const quote = (word: string): string => JSON.stringify(word).replace(/[%$]/g, "$&$&");

export function systemd(systemctl: string): Manager {
  const call = (...args: string[]): Promise<string> => control(systemctl, ["--user", ...args], FIX);
  return {
    name: "systemd",
    path: join(pathSetting("XDG_CONFIG_HOME") ?? join(homedir(), ".config"), "systemd", "user", UNIT),
    definition: (script) => fillTemplate("systemd.service", { script }, quote),
    async load() {
      await call("daemon-reload");
      await call("enable", UNIT);
      await call("restart", UNIT);
    },
    unload: async () => void (await call("disable", "--now", UNIT)),
    pid: async () =>
      Number(await call("show", "--property=MainPID", "--value", UNIT).catch(() => "")) || null,
  };
}
