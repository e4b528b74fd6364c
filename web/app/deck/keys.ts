import type { Role } from "../../../shared/platform/roles.ts";
import { createStored } from "../../ui/stored.ts";
import { type Chord, describeChords } from "./chords.ts";

export interface Command {
  label: string;
  /** Its chords until the user says otherwise. */
  keys: readonly Chord[];
  role?: Role;
  /** It acts on the open session. */
  session?: true;
  /** It needs a window wide enough for tabs and splits. */
  wide?: true;
  /** It acts again for as long as the key is held. */
  repeats?: true;
  /** It makes no sense in the palette. */
  keyOnly?: true;
}

export const PICKS = [1, 2, 3, 4, 5, 6, 7, 8, 9] as const;

const pick = Object.fromEntries(
  PICKS.map((n) => [
    `pick${n}`,
    { label: `Session ${n}`, keys: [`Alt+Digit${n}`], keyOnly: true } as Command,
  ]),
) as Record<`pick${(typeof PICKS)[number]}`, Command>;

const FULL = { role: "full" } as const;
const REPO = { role: "full", session: true } as const;

/** The one table behind the keys, their hints, the help sheet and the palette. */
export const KEY_TABLE = {
  "Get around": {
    palette: { label: "Search sessions and actions", keys: ["Meta+KeyK", "Alt+KeyK"], keyOnly: true },
    board: { label: "Show or leave the board", keys: ["Alt+KeyA"] },
    sidebar: { label: "Go to the sidebar", keys: ["Alt+KeyL"], wide: true },
    sidebarView: { label: "List by state or by group", keys: ["Alt+Shift+KeyL"] },
    help: { label: "Keyboard shortcuts", keys: ["Alt+Slash"] },
  },
  Answer: {
    nextWaiting: { label: "Go to the next waiting item", keys: ["Alt+KeyJ"] },
    goBack: { label: "Go back to where you were", keys: ["Alt+Shift+KeyJ"] },
    allow: { label: "Allow, on that card", keys: ["Alt+KeyY"], role: "approve", keyOnly: true },
    deny: { label: "Deny, on that card", keys: ["Alt+KeyX"], role: "approve", keyOnly: true },
  },
  Sessions: {
    newSession: { label: "New session", keys: ["Alt+KeyN"], ...FULL },
    resume: { label: "Resume a past conversation", keys: ["Alt+Shift+KeyN"], ...FULL },
    broadcast: { label: "Broadcast a prompt", keys: ["Alt+Shift+KeyB"], ...FULL },
    nextView: { label: "Next view of the session", keys: ["Alt+KeyV"], session: true },
    rename: { label: "Rename session", keys: ["Alt+Shift+KeyR"], session: true, ...FULL },
    move: { label: "Move session", keys: ["Alt+Shift+KeyM"], session: true, ...FULL },
    end: { label: "End session", keys: ["Alt+KeyQ"], session: true, ...FULL },
  },
  "Tabs and splits": {
    previousTab: { label: "Previous tab", keys: ["Alt+BracketLeft"], wide: true },
    nextTab: { label: "Next tab", keys: ["Alt+BracketRight"], wide: true },
    closeTab: { label: "Close tab", keys: ["Alt+Shift+KeyW"], wide: true, session: true },
    splitRight: { label: "Split right", keys: ["Alt+KeyD"], wide: true },
    splitDown: { label: "Split down", keys: ["Alt+Shift+KeyD"], wide: true },
    nextSplit: { label: "Next split", keys: ["Alt+KeyS"], wide: true },
    growSplit: { label: "Make split larger", keys: ["Alt+Equal"], wide: true, repeats: true },
    shrinkSplit: { label: "Make split smaller", keys: ["Alt+Minus"], wide: true, repeats: true },
    closeSplit: { label: "Close split", keys: ["Alt+KeyW"], wide: true },
  },
  "Side panel": {
    panel: { label: "Show or hide the side panel", keys: ["Alt+KeyG"], wide: true, ...FULL },
    changes: { label: "Changes", keys: ["Alt+KeyC"], ...REPO },
    review: { label: "Review", keys: ["Alt+KeyR"], ...REPO },
    pr: { label: "Pull request", keys: ["Alt+KeyP"], ...REPO },
    files: { label: "Files", keys: ["Alt+KeyF"], ...REPO },
  },
  Workspaces: {
    previousWorkspace: { label: "Previous workspace", keys: ["Alt+Shift+BracketLeft"] },
    nextWorkspace: { label: "Next workspace", keys: ["Alt+Shift+BracketRight"] },
    newWorkspace: { label: "New workspace", keys: [], ...FULL },
    renameWorkspace: { label: "Rename workspace", keys: [], ...FULL },
    deleteWorkspace: { label: "Delete workspace", keys: [], ...FULL },
    newGroup: { label: "New group", keys: [], ...FULL },
  },
  "Pick a session": {
    previousSession: { label: "Previous session", keys: ["Alt+ArrowUp"] },
    nextSession: { label: "Next session", keys: ["Alt+ArrowDown"] },
    ...pick,
  },
} as const satisfies Record<string, Record<string, Command>>;

type Table = typeof KEY_TABLE;
export type CommandId = { [Section in keyof Table]: keyof Table[Section] }[keyof Table];

export const COMMANDS: Record<CommandId, Command> = Object.assign({}, ...Object.values(KEY_TABLE));
export const COMMAND_IDS = Object.keys(COMMANDS) as CommandId[];

// A keyboard belongs to a device, and so does what its keys do.
const [remapped, setRemapped] = createStored<Partial<Record<CommandId, Chord[]>> | null>("keys", null);

function chordsOf(id: CommandId): readonly Chord[] {
  return remapped()?.[id] ?? COMMANDS[id].keys;
}

export function commandFor(chord: Chord): CommandId | undefined {
  return COMMAND_IDS.find((id) => chordsOf(id).includes(chord));
}

/** Such as "⌥A". Undefined when the command has no key. */
export function hint(id: CommandId): string | undefined {
  return describeChords(chordsOf(id));
}

/** With no chord, frees the command's keys for the terminal. A chord is taken from whatever had it. */
export function remap(id: CommandId, chord?: Chord): void {
  const holder = chord && commandFor(chord);
  const taken = holder && { [holder]: chordsOf(holder).filter((one) => one !== chord) };
  setRemapped({ ...remapped(), ...taken, [id]: chord ? [chord] : [] });
}

export function resetKeys(): void {
  setRemapped(null);
}
