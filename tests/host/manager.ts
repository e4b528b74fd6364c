import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { sparePort } from "../support/port.ts";
import type { Sandbox } from "../support/sandbox.ts";

// macOS's privacy protection, for `ls`. Whatever descends from a launchd job, as a tmux server may,
// waits at a protected folder until the person has answered the dialog for it.
const GUARDED_LS = `#!/bin/sh
for folder; do :; done
case $XPC_SERVICE_NAME:$folder in
  ?*:"$HOME"/Documents | ?*:"$HOME"/Desktop | ?*:"$HOME"/Downloads)
    answer="$HOME/manager/privacy-\${folder##*/}"
    while [ -d "$HOME/manager" ] && [ ! -s "$answer" ]; do sleep 0.1; done
    if [ "$(cat "$answer")" != allow ]; then echo "ls: $folder: Operation not permitted" >&2; exit 1; fi ;;
esac
exec /bin/ls "$@"
`;

/** Puts a stand-in service manager first on the sandbox's PATH, and gives the service a free port. */
export async function installManager(sandbox: Sandbox, program: "launchctl" | "systemctl" = "launchctl") {
  const path = join(sandbox.bin, program);
  symlinkSync(join(import.meta.dirname, "manager-stand-in.mjs"), path);
  sandbox.onDispose(() => sandbox.run(process.execPath, [path, "log-out"]));
  if (program === "launchctl") sandbox.write(join(sandbox.bin, "ls"), GUARDED_LS, 0o755);
  // The service is given no key, so it finds one where a person would keep it.
  const signIn = () => {
    const { ANTHROPIC_API_KEY } = sandbox.env;
    return sandbox.write(
      join(sandbox.claudeDir, "settings.json"),
      `${JSON.stringify({ env: { ANTHROPIC_API_KEY } }, null, "\t")}\n`,
    );
  };
  const port = await sparePort();
  const settings = { port, todos: { mirror: "off" } };
  sandbox.write(join(sandbox.dataDir, "config.json"), JSON.stringify(settings));
  return {
    url: `http://127.0.0.1:${port}`,
    signIn,
    /** What System Settings calls the service. */
    loginItem: () => readFileSync(join(sandbox.home, "manager", "login-item"), "utf8"),
    answerPrivacyDialog: (folder: string, answer: "allow" | "deny") =>
      sandbox.write(join(sandbox.home, "manager", `privacy-${folder}`), answer),
    status: async () => JSON.parse((await sandbox.pocketdeck("service", "status", "--json")).stdout),
  };
}
