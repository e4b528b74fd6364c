import { expect, test } from "vitest";
import { fairShare } from "../../server/repo/git/fair-share.ts";

const many = (folder: string, count: number) => Array.from({ length: count }, (_, at) => `${folder}/${at}`);
const cut = (paths: string[], max: number) =>
  fairShare(
    paths.map((path) => ({ path })),
    max,
  ).map(({ path }) => path);

test("a list that is too long is cut in its largest folders, and keeps its order", () => {
  const own = ["src/main.ts", "src/ui/list.ts", "zebra.md"];
  expect(cut([...many("dist", 50), ...many("src/generated", 500), ...own], 23)).toEqual([
    ...many("dist", 11),
    ...many("src/generated", 9),
    ...own,
  ]);
});

test("all the room is used, and no more", () => {
  const paths = [...many("a", 3), "b", ...many("b", 9), ...many("c/d", 7), "e", "f", "g/"];
  for (let max = 1; max < 30; max++) expect(cut(paths, max)).toHaveLength(Math.min(max, paths.length));
});
