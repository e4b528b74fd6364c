import { sleep } from "../support/wait.ts";
import type { Dice } from "./dice.ts";
import type { Asked, Ledger } from "./ledger.ts";
import type { Stage } from "./stage.ts";

/** Longer than a push that is refused three times takes. A prompt that waits longer is lost. */
const GIVE_UP_MS = 90_000;
const KEYS = { 1: "allow", 4: "deny" } as const;
const PLANS = [...Array(13).fill("device"), ...Array(4).fill("terminal"), "race", "race", "push"];

/** Plays Claude Code's part, in the order and with the lags that the real CLI shows. */
export function createAgent(stage: Stage, sessionId: string, ledger: Ledger) {
  let command = "";

  /** Puts the dialog up, and resolves when someone has answered it. */
  async function ask(prompt: Asked, call: object, dice: Dice) {
    const end = (result: Asked["result"]) => {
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
    hook.printed.then((output) => {
      const { behavior, message } = output ? JSON.parse(output).hookSpecificOutput.decision : {};
      if (behavior) arrive({ decision: behavior, by: "hook", message });
    });
    stage.show(prompt.command);
    await sleep(dice.between(10, 150));
    stage.report("waiting");

    const atDesk = prompt.plan === "terminal" || prompt.plan === "race";
    const deadline = Date.now() + (atDesk ? dice.between(100, 1500) : GIVE_UP_MS);
    while (!prompt.result) {
      for (const key of stage.typed()) {
        if (KEYS[key]) arrive({ decision: KEYS[key], by: "key" });
        else ledger.strayKeys.push(`${JSON.stringify(key)} in ${prompt.name}`);
      }
      if (Date.now() > deadline)
        end({ decision: dice.pick(["allow", "deny"]), by: atDesk ? "terminal" : "nobody" });
      await sleep(10);
    }
    return { hook, ...prompt.result };
  }

  return async function takeTurn(name: string, dice: Dice) {
    // The same command twice running is where an answer is likeliest to reach the wrong prompt.
    if (!command || !dice.chance(0.25)) command = `touch ${name}`;
    const prompt: Asked = { name, sessionId, command, plan: dice.pick(PLANS), askedAt: 0, arrivals: [] };
    const call = { tool_name: "Bash", tool_input: { command } };
    const started = { ...call, tool_use_id: name };
    const send = (event: string, fields?: object) => stage.hook(event, fields).printed;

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
    if (interrupted || dice.chance(0.2)) {
      if (!interrupted) await send("Stop");
      stage.report("idle");
      await sleep(dice.between(100, 500));
      stage.report("busy");
      await send("UserPromptSubmit", { prompt: "Go on" });
    }
    await sleep(dice.between(100, 400));
  };
}
