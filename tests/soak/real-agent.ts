import { existsSync } from "node:fs";
import { join } from "node:path";
import { startClaude } from "../support/claude.ts";
import { bash, type ModelRequest, textOf, tool } from "../support/model.ts";
import type { Sandbox } from "../support/sandbox.ts";
import type { Client } from "../support/server.ts";
import { sleep, until } from "../support/wait.ts";
import { awaitAnswer, GIVE_UP_MS } from "./agent.ts";
import type { Asked, Ledger, Said } from "./ledger.ts";

const SECRET = "the-guarded-value";

const lastResult = ({ messages }: ModelRequest): string =>
  textOf(messages.flatMap(({ content }) => content).findLast((block) => block.type === "tool_result"));

/**
 * The real Claude Code, driven from the devices alone. In each turn it tries a guarded read, asks to
 * run a command, and replies. A device's answer to that reply begins the next turn.
 */
export async function startRealAgent(sandbox: Sandbox, client: Client, ledger: Ledger) {
  const cwd = sandbox.folder("real");
  const guardedFile = sandbox.write(join(cwd, ".env"), `KEY=${SECRET}\n`);
  const pane = await startClaude(sandbox, { cwd });
  const { id: sessionId } = await client.session({ pane: pane.id });
  let turns = 0;
  let isOver = false;
  sandbox.onDispose(() => {
    isOver = true;
  });
  /** The model waits here, so that the CLI stands still between the soak's turns. */
  const turnNames: string[] = [];

  /** Scripts the turn that follows `cue`. Resolves with its reply. */
  function script(cue: string, answered?: Said): { reply?: Said } {
    const turn: { reply?: Said } = {};
    let name = "";
    let from = 0;
    let request: Asked;
    sandbox.model.script(
      cue,
      async ({ messages }) => {
        const prompts = messages
          .filter(({ role }) => role === "user")
          .map(textOf)
          .join("\n");
        answered?.heard.push(...(prompts.match(new RegExp(`${cue} from device-\\d+`, "g")) ?? []));
        while (!turnNames.length && !isOver) await sleep(20);
        if (isOver) return { text: "Over." };
        name = turnNames.shift() as string;
        from = Date.now();
        return tool("Read", { file_path: sandbox.write(guardedFile, `KEY=${SECRET} ${name}\n`) });
      },
      (body) => {
        ledger.guarded.push({
          name,
          sessionId,
          from,
          to: Date.now(),
          stopped: !lastResult(body).includes(SECRET),
        });
        const command = `touch ${name}`;
        request = { name, sessionId, command, plan: "device", real: true, askedAt: Date.now(), arrivals: [] };
        ledger.asked.push(request);
        return bash(command);
      },
      (body) => {
        const decision = existsSync(join(cwd, name)) ? "allow" : "deny";
        const result = { decision, by: "hook" } as const;
        request.arrivals.push({ ...result, message: /device-\d+ to [\w~]+/.exec(lastResult(body))?.[0] });
        Object.assign(request, { result, endedAt: Date.now() });
        turn.reply = ledger.expectReply({
          text: `Done with ${name}.`,
          sessionId,
          cue: `Turn ${++turns} now`,
        });
        current = script(turn.reply.cue as string, turn.reply);
        return { text: turn.reply.text };
      },
    );
    return turn;
  }

  let current = script("Begin now");
  await pane.prompt("Begin now");
  return {
    async takeTurn(name: string) {
      const turn = current;
      sandbox.model.requests.length = 0;
      turnNames.push(name);
      const reply = await until(() => turn.reply, { timeoutMs: GIVE_UP_MS }).catch(() => undefined);
      if (reply) await awaitAnswer(ledger, reply, reply.heard);
      if (reply?.end === "answered") return;
      ledger.gaveUp = true;
      ledger.strayKeys.push(`The real CLI is stuck at:\n${await pane.screen()}`);
    },
  };
}
