import fc from "fast-check";
import { expect, test } from "vitest";
import { SettingsDocument } from "../../../server/agents/claude/settings/document.ts";
import { entriesIn, eventsFor, setEntries } from "../../../server/agents/claude/setup/install-entries.ts";

const SCRIPT = "/home/it's $HOME/한글/pocketdeck-hook.sh";
const ALL = eventsFor("99.0.0", new SettingsDocument(null));
const RUNS = { seed: 2, numRuns: 150 };

const group = fc.record(
  {
    matcher: fc.string(),
    hooks: fc.array(fc.record({ type: fc.constant("command"), command: fc.string() }), { maxLength: 2 }),
  },
  { requiredKeys: [] },
);
const hooks = fc.dictionary(
  fc.constantFrom("Stop", "PreToolUse", "FileChanged"),
  fc.array(group, { maxLength: 2 }),
);
const values = fc.record(
  { env: fc.jsonValue({ maxDepth: 2 }), hooks, model: fc.string({ unit: "grapheme" }) },
  { requiredKeys: [] },
);
const texts = fc
  .tuple(
    values,
    fc.constantFrom("", "  ", "    ", "\t"),
    fc.constantFrom("\n", "\r\n"),
    fc.constantFrom("", "\n", " \n\n"),
  )
  .map(([value, indent, newline, end]) =>
    (JSON.stringify(value, null, indent) + end).replaceAll("\n", newline),
  );
const files = fc.oneof(
  { arbitrary: texts, weight: 5 },
  fc.constantFrom(null, "", " \r\n", "{ }", '{"hooks": {\n}}'),
);

test("any file: every event is added, twice is once, and uninstall gives back every byte", () => {
  fc.assert(
    fc.property(files, fc.subarray(ALL), (original, earlier) => {
      const settings = new SettingsDocument(original);
      setEntries(settings, earlier, "/an/older/place.sh");
      setEntries(settings, ALL, SCRIPT);
      const installed = settings.text as string;
      const { hooks: after, ...rest } = JSON.parse(installed);
      const { hooks: before = {}, ...restBefore } = JSON.parse(original?.trim() || "{}");
      expect(rest).toEqual(restBefore);
      for (const event of new Set([...ALL, ...Object.keys(before)])) {
        const ours = { hooks: [expect.objectContaining({ command: expect.stringContaining("한글") })] };
        expect(after[event]).toEqual([...(before[event] ?? []), ...(ALL.includes(event) ? [ours] : [])]);
      }
      if (/^{\r\n/.test(original ?? "")) expect(installed).not.toMatch(/[^\r]\n/);
      if (/^{\r?\n\t/.test(original ?? "")) expect(installed).not.toMatch(/\n\t* +"/);
      if (/^{"[^\n]*$/.test(original ?? "")) expect(installed).not.toContain("\n");

      setEntries(settings, ALL, SCRIPT);
      expect(settings.text).toBe(installed);
      setEntries(settings, [], SCRIPT);
      expect(settings.text).toBe(original);
    }),
    RUNS,
  );
});

test("uninstall keeps what the user added in between, also inside pocketdeck's own group", () => {
  const settings = new SettingsDocument(null);
  setEntries(settings, ALL, SCRIPT);
  const edited = JSON.parse(settings.text as string);
  const mine = { type: "command", command: "say pocketdeck" };
  edited.hooks.Stop[0].hooks.push(mine);
  edited.hooks.PreToolUse.push({ hooks: [mine] }, edited.hooks.PreToolUse[0]);
  settings.text = JSON.stringify({ ...edited, model: "opus" }, null, 4);

  setEntries(settings, ALL, SCRIPT);
  expect(entriesIn(settings)).toHaveLength(ALL.length);
  setEntries(settings, [], SCRIPT);
  const left = { hooks: { PreToolUse: [{ hooks: [mine] }], Stop: [{ hooks: [mine] }] }, model: "opus" };
  expect(settings.text).toBe(JSON.stringify(left, null, 4));
});

test("other keys are set and removed the same way, and of two equal keys the last counts", () => {
  const original = '{"env": {"A": "1"}, "env": { }, "permissions": {"allow": ["Read"]}}';
  const settings = new SettingsDocument(original);
  settings.set(["env", "B"], "2");
  settings.set(["permissions", "allow", 1], "Edit");
  expect(JSON.parse(settings.text as string)).toEqual({
    env: { B: "2" },
    permissions: { allow: ["Read", "Edit"] },
  });
  settings.remove(["env", "B"]);
  settings.remove(["permissions", "allow", 1]);
  expect(settings.text).toBe(original);
});
