import { type Language, StreamLanguage, type StreamParser } from "@codemirror/language";
import { tagHighlighter, tags } from "@lezer/highlight";

/** Each class has a colour of the same name in diff.css. */
export const SYNTAX = {
  "syntax-keyword": [tags.keyword, tags.heading, tags.tagName],
  "syntax-string": [tags.string, tags.regexp, tags.link, tags.monospace],
  "syntax-value": [tags.number, tags.bool, tags.atom, tags.null, tags.attributeName],
  "syntax-name": [
    tags.typeName,
    tags.className,
    tags.function(tags.variableName),
    tags.function(tags.propertyName),
  ],
  "syntax-comment": [tags.comment, tags.meta],
};

export const HIGHLIGHTER = tagHighlighter(
  Object.entries(SYNTAX).map(([name, tag]) => ({ tag, class: name })),
);

const script = () => import("@codemirror/lang-javascript");
const cLike = () => import("@codemirror/legacy-modes/mode/clike");

// Not CodeMirror's full list: the service worker stores every chunk on every device.
const LANGUAGES: [RegExp, () => Promise<Language | StreamParser<unknown>>][] = [
  [/\.[cm]?ts$/i, async () => (await script()).typescriptLanguage],
  [/\.([cm]?js|[jt]sx)$/i, async () => (await script()).tsxLanguage],
  [/\.json[c5l]?$/i, async () => (await import("@codemirror/legacy-modes/mode/javascript")).json],
  [/\.(html?|vue|svelte|svg|xml|plist)$/i, async () => (await import("@codemirror/lang-html")).htmlLanguage],
  [/\.(s?css|less)$/i, async () => (await import("@codemirror/lang-css")).cssLanguage],
  [/\.(mdx?|markdown)$/i, async () => (await import("@codemirror/lang-markdown")).markdownLanguage],
  [/\.pyi?$/i, async () => (await import("@codemirror/legacy-modes/mode/python")).python],
  [/\.go$/i, async () => (await import("@codemirror/legacy-modes/mode/go")).go],
  [/\.rs$/i, async () => (await import("@codemirror/legacy-modes/mode/rust")).rust],
  [/(\.rb|Gemfile)$/i, async () => (await import("@codemirror/legacy-modes/mode/ruby")).ruby],
  [/\.swift$/i, async () => (await import("@codemirror/legacy-modes/mode/swift")).swift],
  [/\.(ba|z)?sh(rc)?$/i, async () => (await import("@codemirror/legacy-modes/mode/shell")).shell],
  [/\.ya?ml$/i, async () => (await import("@codemirror/legacy-modes/mode/yaml")).yaml],
  [/\.toml$/i, async () => (await import("@codemirror/legacy-modes/mode/toml")).toml],
  [/\.sql$/i, async () => (await import("@codemirror/legacy-modes/mode/sql")).standardSQL],
  [/Dockerfile$/i, async () => (await import("@codemirror/legacy-modes/mode/dockerfile")).dockerFile],
  [/\.(c|cc|cpp|h|hpp)$/i, async () => (await cLike()).cpp],
  [/\.mm?$/i, async () => (await cLike()).objectiveC],
  [/\.java$/i, async () => (await cLike()).java],
  [/\.kts?$/i, async () => (await cLike()).kotlin],
  [/\.cs$/i, async () => (await cLike()).csharp],
  [/\.dart$/i, async () => (await cLike()).dart],
];

const loaded = new Map<RegExp, Language>();

/** By the file's name. Undefined also when its chunk does not load: text is then shown plain. */
export async function loadLanguage(path: string): Promise<Language | undefined> {
  const [pattern, load] = LANGUAGES.find(([name]) => name.test(path)) ?? [];
  if (!pattern || !load) return undefined;
  const found = loaded.get(pattern) ?? (await load().catch(() => undefined));
  const language = found && "token" in found ? StreamLanguage.define(found) : found;
  if (language) loaded.set(pattern, language);
  return language;
}
