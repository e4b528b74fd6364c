import { applyEdits, modify } from "jsonc-parser";
import { z } from "zod";
import { CONFIG_FILE, parseBusFile } from "./bus.ts";

const Text = z.string().trim().min(1);
const Rules = z.array(Text).default([]);
const Minutes = z
  .number()
  .positive()
  .max(24 * 60);

export const ROLE_KEYS = { design: "designer", impl: "implementer" } as const;

function role(minutes: number) {
  return z.strictObject({
    agent: Text.nullable().default(null),
    model: Text.nullable().default(null),
    timeLimitMinutes: Minutes.default(minutes),
    allow: Rules,
    mcpServers: z.record(z.string(), z.looseObject({})).default({}),
  });
}

const Task = z
  .strictObject({ command: z.string().trim().default(""), destination: z.string().trim().default("") })
  .prefault({});

const LoopConfig = z.strictObject({
  branch: Text.nullable().default(null),
  maxRounds: z.number().int().min(1).max(1000).default(8),
  keepApiKey: z.boolean().default(false),
  designer: role(20).extend({ recountAllow: Rules }).prefault({}),
  implementer: role(60).prefault({}),
  build: Task,
  test: Task,
  deviceTest: Task,
  buildDir: Text.default("_bus/build"),
  waitFor: z.array(Text).default([]),
  starvedAfterMinutes: Minutes.default(30),
  quota: z
    .strictObject({
      windowHours: z
        .number()
        .positive()
        .max(24 * 31)
        .default(5),
      restAtPercent: z.number().min(1).max(100).default(70),
      limitUsd: z.number().positive().nullable().default(null),
      limitTokens: z.number().positive().nullable().default(null),
    })
    .prefault({}),
});
export type LoopConfig = z.infer<typeof LoopConfig>;

export function parseLoopConfig(text: string | null): LoopConfig {
  return parseBusFile({ path: CONFIG_FILE, text: text ?? "" }, LoopConfig, "bad_loop_file");
}

/** For what must work even while the config has a mistake, such as releasing the gate that says so. */
export function loopConfigOrDefaults(text: string | null): LoopConfig {
  try {
    return parseLoopConfig(text);
  } catch {
    return parseLoopConfig(null);
  }
}

/** The config's text with another player for a role. Its comments and layout stay. */
export function withPlayer(
  text: string,
  role: keyof typeof ROLE_KEYS,
  player: { agent: string; model: string | null },
): string {
  const options = { formattingOptions: { insertSpaces: true, tabSize: 2 }, getInsertionIndex: () => 0 };
  const set = (before: string, key: keyof typeof player): string =>
    applyEdits(before, modify(before, [ROLE_KEYS[role], key], player[key], options));
  return set(set(text, "model"), "agent");
}

/** The configured commands by their purpose, with the placeholders filled in. */
export function taskCommands({ build, test, deviceTest, buildDir }: LoopConfig): [string, string][] {
  return Object.entries({ Build: build, Test: test, "Test on the device": deviceTest })
    .filter(([, { command }]) => command)
    .map(([purpose, { command, destination }]) => [
      purpose,
      command.replace(/\{(destination|buildDir)\}/g, (_, name) =>
        name === "buildDir" ? buildDir : destination,
      ),
    ]);
}
