import { stripVTControlCharacters } from "node:util";
import { spawn } from "node-pty";
import type { Sandbox } from "./sandbox.ts";
import { until } from "./wait.ts";

/** The real Claude Code as it comes: typed as `claude` at a shell's prompt, with no tmux and no flags. */
export async function startInPlainTerminal(sandbox: Sandbox) {
  const terminal = spawn("sh", [], { env: sandbox.env, cwd: sandbox.project, cols: 100, rows: 40 });
  let output = "";
  terminal.onData((data) => {
    output += data;
  });
  sandbox.onDispose(() => terminal.kill());
  // Claude Code moves the cursor in place of printing spaces.
  const squeeze = (text: string) => stripVTControlCharacters(text).replace(/\s/g, "");
  const sees = (text: string) => until(() => squeeze(output).includes(squeeze(text)));
  terminal.write("claude\r");
  await sees("auto mode on");
  return {
    sees,
    async prompt(text: string) {
      terminal.write(text);
      await sees(text);
      terminal.write("\r");
    },
  };
}
