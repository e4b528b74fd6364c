import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import {
  bracketMatching,
  HighlightStyle,
  indentOnInput,
  indentUnit,
  syntaxHighlighting,
} from "@codemirror/language";
import { searchKeymap } from "@codemirror/search";
import {
  type ChangeSpec,
  EditorState,
  type Extension,
  StateEffect,
  type Text,
  Transaction,
} from "@codemirror/state";
import {
  EditorView,
  highlightActiveLine,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { createEffect, type JSX, on, onCleanup, onMount } from "solid-js";
import { isDesktop } from "../../ui/platform.ts";
import { loadLanguage, SYNTAX } from "../../ui/syntax.ts";

const THEME = EditorView.theme({
  "&": { height: "100%", background: "var(--surface)", fontSize: "var(--editor-size)" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--mono)", lineHeight: "1.55" },
  "& .cm-content": { caretColor: "var(--text)" },
  "& .cm-gutters, & .cm-panels": {
    background: "var(--page)",
    color: "var(--muted)",
    borderColor: "var(--border)",
  },
  "& .cm-textfield, & .cm-button": {
    background: "var(--surface)",
    color: "var(--text)",
    fontSize: "inherit",
  },
  "& .cm-activeLine": { background: "var(--waiting-wash)" },
  "& .cm-specialChar": { color: "var(--bad)" },
});

const COLOURS = HighlightStyle.define(
  Object.entries(SYNTAX).map(([name, tag]) => ({ tag, color: `var(--${name})` })),
);

const BASICS: Extension = [
  // Otherwise a lone carriage return would be saved as a new line.
  EditorState.lineSeparator.of("\n"),
  EditorView.clipboardInputFilter.of((text) => text.replaceAll("\r\n", "\n")),
  EditorView.lineWrapping,
  lineNumbers(),
  highlightSpecialChars({ addSpecialChars: /[\u202a-\u202e\u2066-\u2069]/ }),
  history(),
  indentOnInput(),
  bracketMatching(),
  syntaxHighlighting(COLOURS),
  keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap]),
  THEME,
];

interface CodeEditorProps {
  path: string;
  /** A new value replaces the text, and leaves the keyboard where it is. */
  content: { text: string };
  /** The cursor starts on it, and it is marked. */
  line?: number;
  readOnly: boolean;
  focus: boolean;
  onEdit(text: Text): void;
}

/** Only the middle that differs, so that the cursor and the scroll position stay. */
function changeBetween(before: string, after: string): ChangeSpec {
  const shorter = Math.min(before.length, after.length);
  let [start, end] = [0, 0];
  while (start < shorter && before[start] === after[start]) start++;
  while (start + end < shorter && before.at(-1 - end) === after.at(-1 - end)) end++;
  return { from: start, to: before.length - end, insert: after.slice(start, after.length - end) };
}

/** Of the last line, if the file has become shorter. */
function startOfLine(text: string, line: number): number {
  return text
    .split("\n", line)
    .slice(0, -1)
    .reduce((start, { length }) => start + length + 1, 0);
}

/** Marks a change that the person did not type. */
const GIVEN = [Transaction.remote.of(true), Transaction.addToHistory.of(false)];

/** So that typing goes on in the same place after a look at another session. */
let lastCursor: { path: string; anchor: number } | undefined;

export function CodeEditor(props: CodeEditorProps): JSX.Element {
  let host!: HTMLDivElement;
  onMount(() => {
    // In a shadow root CodeMirror needs no <style> element, which the page's policy forbids.
    const root = host.attachShadow({ mode: "open" });
    const extensions = [
      BASICS,
      props.line ? highlightActiveLine() : [],
      indentUnit.of(/^(\t| {2}| {4})\S/m.exec(props.content.text)?.[1] ?? "  "),
      EditorState.readOnly.of(props.readOnly),
      EditorView.contentAttributes.of({ "aria-label": `Text of ${props.path}`, tabindex: "0" }),
      EditorView.updateListener.of(({ transactions, state }) => {
        if (transactions.some((one) => one.docChanged && !one.annotation(Transaction.remote)))
          props.onEdit(state.doc);
      }),
    ];
    const { path, content } = props;
    const remembered = lastCursor?.path === path ? Math.min(lastCursor.anchor, content.text.length) : 0;
    const anchor = props.line ? startOfLine(content.text, props.line) : remembered;
    const scrollTo = EditorView.scrollIntoView(anchor, { y: "center" });
    const view = new EditorView({
      root,
      parent: root,
      doc: content.text,
      selection: { anchor },
      scrollTo,
      extensions,
    });
    onCleanup(() => {
      lastCursor = { path, anchor: view.state.selection.main.head };
      view.destroy();
    });
    host.addEventListener("focus", () => root.activeElement || view.focus());
    const replace = ({ text }: { text: string }): void =>
      view.dispatch({ changes: changeBetween(view.state.doc.toString(), text), annotations: GIVEN });
    createEffect(on(() => props.content, replace, { defer: true }));
    // On a phone, the keyboard would cover a file that was opened to be read.
    if (isDesktop() && props.focus) view.focus();
    loadLanguage(props.path).then(
      (language) => language && view.dispatch({ effects: StateEffect.appendConfig.of(language) }),
    );
  });
  return <div ref={host} id="repo-code" class="repo-code" tabindex={-1} />;
}
