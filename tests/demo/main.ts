// `npm run demo`: the real product and the real Claude Code and Codex, with a scripted model in a scratch home.
import { realpathSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describeInvitation } from "../../server/cli/invitation.ts";
import { shellWord } from "../../server/platform/shell-word.ts";
import { createSandbox } from "../support/sandbox.ts";
import { startServer } from "../support/server.ts";
import { groupScene, setScene } from "./scene.ts";

const sandbox = await createSandbox({ codex: true });

// Only Codex keeps the dead proxies: a tunnel and a push have to get out.
const proxies = Object.entries(sandbox.env).filter(([name]) => name.endsWith("_PROXY"));
const codex = join(sandbox.bin, "codex");
const command = ["env", ...proxies.map((pair) => pair.join("=")), realpathSync(codex)];
rmSync(codex);
sandbox.write(codex, `#!/bin/sh\nexec ${command.map(shellWord).join(" ")} "$@"\n`, 0o755);
for (const [name] of proxies) delete sandbox.env[name];

// cloudflared, for `npm run demo -- --tunnel quick`, is on the user's own PATH.
if (process.argv.includes("--tunnel")) sandbox.env.PATH += `:${process.env.PATH}`;
let stopping: Promise<void> | undefined;
const stop = (code: number) => {
  stopping ??= sandbox.dispose().finally(() => process.exit(code));
};
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => stop(0));

try {
  console.log(
    "Starting a few Claude Code and Codex sessions. No account is used, and your own settings are not touched.",
  );
  await sandbox.pocketdeck("hooks", "install");
  const server = await startServer(sandbox, process.argv.slice(2));
  await setScene(sandbox);
  await groupScene(server);
  console.log(describeInvitation(await server.invite()));
  console.log(
    "\nStart in the inbox, with storefront's card: its turn ended with a question, and what you type there is its next prompt.",
  );
  console.log(
    `\nThe sessions' own terminals: tmux -S ${sandbox.tmuxSocket} attach\nCtrl-C ends the demo and removes all of it.`,
  );
} catch (error) {
  if (!stopping) console.error(error);
  stop(1);
}
