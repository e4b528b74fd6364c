import type { Node } from "jsonc-parser";

// Edits of JSON text that touch nothing but their own bytes, so that cutting what was appended
// gives back the original. jsonc-parser's `modify` would reformat the lines around an edit.

export function splice(text: string, start: number, end: number, insert: string): string {
  return text.slice(0, start) + insert + text.slice(end);
}

export function endOf(node: Node): number {
  return node.offset + node.length;
}

function marginAt(text: string, offset: number): string {
  const line = text.slice(text.lastIndexOf("\n", offset) + 1, offset);
  return /^[ \t]*/.exec(line)?.[0] ?? "";
}

/** The white space before a container's first member. Where it has none, its parent's habit holds. */
function gapIn(text: string, container: Node): string {
  const first = container.children?.[0];
  if (first) return text.slice(container.offset + 1, first.offset);
  const parent = container.parent?.type === "property" ? container.parent.parent : container.parent;
  return parent ? gapIn(text, parent) : "\n";
}

/** How the file is written, as seen from inside `container`. */
function styleIn(text: string, container: Node): { inline: boolean; newline: string; indent: string } {
  return {
    inline: !gapIn(text, container).includes("\n"),
    newline: text.includes("\r\n") ? "\r\n" : "\n",
    indent: /\n([ \t]+)"/.exec(text)?.[1] ?? "  ",
  };
}

function render(text: string, container: Node, margin: string, value: unknown): string {
  const { inline, newline, indent } = styleIn(text, container);
  return inline
    ? JSON.stringify(value)
    : JSON.stringify(value, null, indent).replaceAll("\n", newline + margin);
}

export function replaceNode(text: string, node: Node, value: unknown): string {
  return splice(text, node.offset, endOf(node), render(text, node, marginAt(text, node.offset), value));
}

/** Adds a last member: to an object under `key`, or to an array if `key` is a number. */
export function appendMember(text: string, container: Node, key: string | number, value: unknown): string {
  const { inline, newline, indent } = styleIn(text, container);
  const last = container.children?.at(-1);
  const outerMargin = marginAt(text, container.offset);
  const margin = last ? marginAt(text, last.offset) : outerMargin + indent;
  const label = typeof key === "string" ? `${JSON.stringify(key)}:${inline ? "" : " "}` : "";
  const member = (inline ? "" : newline + margin) + label + render(text, container, margin, value);
  if (last) return splice(text, endOf(last), endOf(last), `,${member}`);
  return splice(
    text,
    container.offset + 1,
    endOf(container) - 1,
    member + (inline ? "" : newline + outerMargin),
  );
}

/** Cuts a member and its comma, or gives undefined if it is its container's only one. */
export function cutMember(text: string, member: Node): string | undefined {
  const siblings = member.parent?.children ?? [];
  const at = siblings.indexOf(member);
  const [previous, next] = [siblings[at - 1], siblings[at + 1]];
  if (previous) return splice(text, endOf(previous), endOf(member), "");
  return next && splice(text, member.offset, next.offset, "");
}
