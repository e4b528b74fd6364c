import { join } from "node:path";
import { applyEdits, modify, parseTree } from "jsonc-parser";
import writeFileAtomic from "write-file-atomic";
import { z } from "zod";
import { MAX_PROOF_MINUTES } from "../../shared/access/limits.ts";
import { AppError } from "../../shared/errors.ts";
import { DEFAULT_HISTORY_DAYS } from "../../shared/inbox/history/limits.ts";
import { DEFAULT_PORT } from "../../shared/platform/limits.ts";
import { TunnelKind } from "../../shared/transport/contract.ts";
import { readTextIfExists } from "./files.ts";
import { parseJsonc } from "./jsonc.ts";
import { TodoSettings } from "./todo-settings.ts";

const ORIGIN_ONLY = "expected an address with no path, such as https://deck.example.com";

const Origin = z
  .url({ protocol: /^https?$/, error: ORIGIN_ONLY, abort: true })
  .refine((url) => new URL(url).href === `${new URL(url).origin}/`, ORIGIN_ONLY)
  .transform((url) => new URL(url).origin);

export const Config = z.strictObject({
  /** On 127.0.0.1. With 0, any free one. */
  port: z.number().int().min(0).max(65_535).default(DEFAULT_PORT),
  /** How other devices reach this machine: `none`, `quick`, `named`, `tailscale` or `funnel`. */
  tunnel: z.string().trim().toLowerCase().pipe(TunnelKind).default("none"),
  /** The address of a proxy of your own, such as `https://deck.example.com`. */
  publicUrl: z.string().trim().pipe(Origin).optional(),
  /** What starts Claude Code, as an argument array. */
  claudeCommand: z.array(z.string().min(1)).min(1).default(["claude"]),
  /** What starts Codex, as an argument array. */
  codexCommand: z.array(z.string().min(1)).min(1).default(["codex"]),
  /** Where todos are mirrored to. See [Todos](../todos.md). */
  todos: TodoSettings.prefault({}),
  /** How long an item is kept after it has ended. */
  historyDays: z.number().int().min(1).default(DEFAULT_HISTORY_DAYS),
  /** How long one use of a passkey unlocks its device for. */
  passkeyMinutes: z.number().positive().max(MAX_PROOF_MINUTES).default(15),
  /** Makes every `full` device add a passkey before it does what only `full` may. */
  requirePasskey: z.boolean().default(false),
  /** Keeps a Mac awake while a session works or waits. */
  keepAwake: z.boolean().default(true),
  /** The HTTPS port of Tailscale or its Funnel, for when something else is served on 443. */
  tailscalePort: z.number().int().min(1).max(65_535).default(443),
  /** The HTTPS ports that [previews](../preview.md) may take with Tailscale or its Funnel, one each. */
  tailscalePreviewPorts: z.array(z.number().int().min(1).max(65_535)).min(1).default([8443, 10_000]),
  /** A second address of your own, for [previews](../preview.md), such as `https://preview.example.com`. */
  previewUrl: z.string().trim().pipe(Origin).optional(),
  /** The port on 127.0.0.1 that `previewUrl` leads to. */
  previewPort: z
    .number()
    .int()
    .min(1)
    .max(65_535)
    .default(DEFAULT_PORT + 1),
});
export type Config = z.infer<typeof Config>;

const NEW_FILE = "// pocketdeck's settings. Comments are allowed.\n{\n}\n";

export function configPath(home: string): string {
  return join(home, "config.json");
}

export function loadConfig(home: string): Config {
  const path = configPath(home);
  const text = readTextIfExists(path) ?? "";
  const config = parseJsonc({ path, text }, Config, "bad_config");
  // JSON lets the later one win, and `saveSetting` would change the earlier.
  const keys = parseTree(text)?.children?.flatMap(({ children }) => children?.[0] ?? []) ?? [];
  const repeated = keys.find((key, at) => keys.findIndex(({ value }) => value === key.value) < at);
  if (!repeated) return config;
  const line = text.slice(0, repeated.offset).split("\n").length;
  throw new AppError(
    "bad_config",
    `${path}, line ${line}: "${repeated.value}": set twice. Remove one of them.`,
  );
}

/** Sets one key, and keeps the user's comments. */
export function saveSetting<Key extends keyof Config>(home: string, key: Key, value: Config[Key]): void {
  const path = configPath(home);
  const text = readTextIfExists(path) || NEW_FILE;
  const edits = modify(text, [key], value, { formattingOptions: { insertSpaces: true, tabSize: 2 } });
  writeFileAtomic.sync(path, applyEdits(text, edits), { mode: 0o600 });
}
