import { join } from "node:path";
import { sleep, until } from "../support/wait.ts";
import type { Dice } from "./dice.ts";
import type { Asked, Ledger, Said } from "./ledger.ts";
import type { Stage } from "./stage.ts";
import type { Trace } from "./trace.ts";

/** Longer than a push that is refused three times takes. What waits longer is lost. */
export const GIVE_UP_MS = 90_000;
const KEYS = { 1: "allow", 4: "deny" } as const;
const PLANS = [...Array(13).fill("device"), ...Array(4).fill("terminal"), "race", "race", "push"];

/** The share of turns in which every event goes through the hook script. Requests and guarded calls always do. */
const ALL_BY_SCRIPT = 0.1;

export interface Setting {
  ledger: Ledger;
  /** While tmux is stopped, nothing in it can be drawn or typed. */
  isTmuxStopped(): boolean;
  trace?: Trace;
}

export async function awaitAnswer(ledger: Ledger, said: Said, answers: string[]): Promise<void> {
  const waited = until(() => answers.length, { timeoutMs: GIVE_UP_MS });
  said.end = await waited.then(
    () => "answered" as const,
    () => "nobody" as const,
  );
  ledger.gaveUp ||= said.end === "nobody";
}

/** Plays Claude Code's part, in the order and with the lags that the real CLI shows. */
export function createAgent(stage: Stage, sessionId: string, { ledger, isTmuxStopped, trace }: Setting) {
  const note = (text: string) => trace?.note(sessionId, `agent ${text}`);
  stage.steps.on("step", note);
  let command = "";
  const isFrozen = () => stage.pane !== "" && isTmuxStopped();

  /** Puts the dialog up, and resolves when someone has answered it. */
  async function ask(prompt: Asked, call: object, dice: Dice) {
    const end = (result: Asked["result"]) => {
      note(`${prompt.name} gets ${JSON.stringify(result)}`);
      if (prompt.result) return;
      Object.assign(prompt, { result, endedAt: Date.now() });
      stage.show();
    };
    const arrive = (arrival: Asked["arrivals"][number]) => {
      prompt.arrivals.push(arrival);
      end(arrival);
    };
    const early = stage.typed();
    if (early) ledger.strayKeys.push(`${JSON.stringify(early)} before ${prompt.name}`);
    ledger.asked.push(Object.assign(prompt, { askedAt: Date.now() }));
    const hook = stage.hook("PermissionRequest", call);
    let atDesk = prompt.plan === "terminal" || prompt.plan === "race";
    let deadline = Date.now() + (atDesk ? dice.between(100, 1500) : GIVE_UP_MS);
    hook.printed.then((output) => {
      const { behavior, message } = output ? JSON.parse(output).hookSpecificOutput.decision : {};
      if (behavior) arrive({ decision: behavior, by: "hook", message });
      // Outside tmux, only the desk can answer a request whose hook found no server.
      else if (!stage.pane && ledger.wasDown(prompt.askedAt)) [atDesk, deadline] = [true, 0];
    });
    stage.show(prompt.command);
    await sleep(dice.between(10, 150));
    stage.report("waiting");

    while (!prompt.result) {
      for (const key of stage.typed()) {
        if (KEYS[key]) arrive({ decision: KEYS[key], by: "key" });
        else ledger.strayKeys.push(`${JSON.stringify(key)} in ${prompt.name}`);
      }
      if (Date.now() > deadline && !isFrozen())
        end({ decision: dice.pick(["allow", "deny"]), by: atDesk ? "terminal" : "nobody" });
      await sleep(10);
    }
    ledger.gaveUp ||= prompt.result.by === "nobody";
    return { hook, ...prompt.result };
  }

  async function tryGuardedCall(name: string) {
    const call = {
      tool_name: "Read",
      tool_input: { file_path: join(stage.cwd, ".env") },
      tool_use_id: `${name}-read`,
    };
    const from = Date.now();
    const printed = await stage.hook("PreToolUse", call).printed;
    ledger.guarded.push({
      name,
      sessionId,
      printed,
      from,
      to: Date.now(),
      stopped: printed.includes('"deny"'),
    });
    await stage.tell("PostToolBatch", { tool_calls: [call] });
  }

  return async function takeTurn(name: string, dice: Dice) {
    while (isFrozen()) await sleep(50);
    if (dice.chance(0.1)) await tryGuardedCall(name);
    // The same command twice running is where an answer is likeliest to reach the wrong prompt.
    if (!command || !dice.chance(0.25)) command = `touch ${name}`;
    const prompt: Asked = { name, sessionId, command, plan: dice.pick(PLANS), askedAt: 0, arrivals: [] };
    const call = { tool_name: "Bash", tool_input: { command } };
    const started = { ...call, tool_use_id: name };
    const byScript = dice.chance(ALL_BY_SCRIPT);
    const send = (event: string, fields?: object) =>
      byScript ? stage.hook(event, fields).printed : stage.tell(event, fields);

    await send("PreToolUse", started);
    const { hook, decision, by } = await ask(prompt, call, dice);
    // A No in the terminal kills the hook and ends the turn. A Yes there leaves the hook running.
    const interrupted = decision === "deny" && by !== "hook";
    if (interrupted) hook.kill();
    await sleep(dice.between(10, 80));
    stage.report(interrupted ? "idle" : "busy");
    if (interrupted) await send("Interrupt");
    else {
      if (decision === "allow") {
        await sleep(dice.chance(0.05) ? 3000 : dice.between(0, 300));
        await send("PostToolUse", started);
      }
      await send("PostToolBatch", { tool_calls: [started] });
    }
    if (interrupted || dice.chance(0.4)) {
      const said = interrupted ? undefined : ledger.expectReply({ text: `Done with ${name}.`, sessionId });
      if (said) {
        stage.record("assistant", said.text);
        await send("Stop", { last_assistant_message: said.text });
      }
      stage.report("idle");
      await (said ? awaitAnswer(ledger, said, said.taken) : sleep(dice.between(100, 500)));
      stage.record("user", "Go on");
      stage.report("busy");
      await send("UserPromptSubmit", { prompt: "Go on" });
    }
    await sleep(dice.between(100, 400));
  };
}
