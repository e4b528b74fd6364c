import { expect, test } from "vitest";
import { type Rewrites, rewriteLine } from "../../server/loop/task-scripts.ts";

const REWRITES: Rewrites = {
  scripts: [["make test | pretty", "/s/1"]],
  buildFolder: "/my app/$b",
};

test.each([
  ["make test | pretty", "/s/1"],
  ["cd x && make test | pretty -q 2>&1 | tee t", "cd x && /s/1 -q 2>&1 | tee t"],
  ['npm test > "$POCKETDECK_BUILD_DIR/d"', 'npm test > "/my app/\\$b/d"'],
  // biome-ignore lint/suspicious/noTemplateCurlyInString: it is the shell's
  ["npm test > ${POCKETDECK_BUILD_DIR}/d", "npm test > '/my app/$b'/d"],
])("%s becomes %s", (line, expected) => expect(rewriteLine(line, REWRITES)).toBe(expected));

test.each([
  "make test | pretty-evil",
  "echo make test | pretty",
  'git commit -m "It\'s fixed; make test | pretty passes"',
  "echo '$POCKETDECK_BUILD_DIR' \\$POCKETDECK_BUILD_DIR $POCKETDECK_BUILD_DIRS",
  "cat <<'END'\nmake test | pretty\nEND",
  "echo \\",
])("%s stays as it is", (line) => expect(rewriteLine(line, REWRITES)).toBe(line));
