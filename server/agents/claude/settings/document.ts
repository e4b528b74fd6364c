import { getNodeValue, type JSONPath, type Node, parseTree } from "jsonc-parser";
import { appendMember, cutMember, endOf, replaceNode, splice } from "./text.ts";

/**
 * What the user's empty containers looked like before something was put in them, by path. For
 * the root it is the whole text, or null for no file. The filled text no longer shows this.
 */
export type Blanks = Record<string, string | null>;

const nameOf = (path: JSONPath): string => path.map((key) => `/${key}`).join("");

function childOf(node: Node | undefined, key: string | number): Node | undefined {
  if (typeof key === "number") return node?.type === "array" ? node.children?.[key] : undefined;
  // Of two equal keys the last counts, as in JSON.parse.
  const property = node?.children?.findLast(({ children }) => children?.[0]?.value === key);
  return node?.type === "object" ? property?.children?.[1] : undefined;
}

/** A valid JSON object's text, edited so that `remove` undoes `set` byte for byte. */
export class SettingsDocument {
  /** Null for no file. */
  text: string | null;
  readonly blanks: Blanks;

  constructor(text: string | null, blanks: Blanks = {}) {
    this.text = text;
    this.blanks = { ...blanks };
  }

  get(path: JSONPath): unknown {
    const node = this.#find(path);
    return node && getNodeValue(node);
  }

  /** Makes missing parents. An index past an array's end appends. */
  set(path: JSONPath, value: unknown): void {
    const node = this.#find(path);
    if (node) {
      this.text = replaceNode(this.#json, node, value);
      return;
    }
    const [parentPath, key] = [path.slice(0, -1), path.at(-1) as string | number];
    const parent = this.#find(parentPath);
    if (!parent) {
      this.set(parentPath, typeof key === "number" ? [value] : { [key]: value });
      return;
    }
    if (!parent.children?.length) {
      const blank = parentPath.length ? this.#json.slice(parent.offset, endOf(parent)) : this.text;
      this.blanks[nameOf(parentPath)] = blank;
    }
    // Whatever stood at this path before was removed by hand.
    for (const name of Object.keys(this.blanks)) {
      if (`${name}/`.startsWith(`${nameOf(path)}/`)) delete this.blanks[name];
    }
    this.text = appendMember(this.#json, parent, key, value);
  }

  /** A parent that this leaves empty goes too, unless it was the user's. */
  remove(path: JSONPath): void {
    const node = this.#find(path);
    if (!node) return;
    const cut = cutMember(this.#json, node.parent?.type === "property" ? node.parent : node);
    if (cut === undefined) this.#empty(path.slice(0, -1));
    else this.text = cut;
  }

  #empty(path: JSONPath): void {
    const node = this.#find(path) as Node;
    const blank = this.blanks[nameOf(path)];
    delete this.blanks[nameOf(path)];
    if (!path.length && blank !== undefined) this.text = blank;
    else if (!path.length || blank) this.text = splice(this.#json, node.offset, endOf(node), blank ?? "{}");
    else this.remove(path);
  }

  get #json(): string {
    return this.text?.trim() ? this.text : "{}\n";
  }

  #find(path: JSONPath): Node | undefined {
    return path.reduce(childOf, parseTree(this.#json));
  }
}
