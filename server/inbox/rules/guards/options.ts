import type { Arg } from "./words.ts";

export interface Options {
  /** `-rf` gives `-r` and `-f`, and `--depth=1` gives `--depth`. */
  names: string[];
  operands: Arg[];
  has(...names: string[]): boolean;
  valuesOf(...names: string[]): Arg[];
}

export const isOption = ({ text }: Arg): boolean => /^-./.test(text);

/** Reads arguments as most programs do. `valued` lists the options that take a value. */
export function readOptions(args: Arg[], valued = ""): Options {
  const takesValue = (name: string): boolean => ` ${valued} `.includes(` ${name} `);
  const found: [string, Arg | undefined][] = [];
  const operands: Arg[] = [];
  const rest = [...args];
  for (let arg = rest.shift(); arg; arg = rest.shift()) {
    const { text } = arg;
    if (text === "--") operands.push(...rest.splice(0));
    else if (!isOption(arg)) operands.push(arg);
    else if (text.startsWith("--")) {
      const [name = "", value] = text.split(/=(.*)/s);
      if (value !== undefined) found.push([name, { ...arg, text: value }]);
      else found.push([name, takesValue(name) ? rest.shift() : undefined]);
    } else {
      for (let at = 1; at < text.length; at++) {
        const name = `-${text[at]}`;
        const joined = text.slice(at + 1);
        found.push([name, takesValue(name) ? (joined ? { ...arg, text: joined } : rest.shift()) : undefined]);
        if (takesValue(name)) break;
      }
    }
  }
  return {
    names: found.map(([name]) => name),
    operands,
    has: (...names) => found.some(([name]) => names.includes(name)),
    valuesOf: (...names) => found.flatMap(([name, value]) => (value && names.includes(name) ? [value] : [])),
  };
}

/** Drops the options that stand before the first operand, with their values. */
export function fromFirstOperand(args: Arg[], valued: string): Arg[] {
  let at = 0;
  for (let arg = args[at]; arg && isOption(arg); arg = args[at])
    at += valued.split(" ").includes(arg.text) ? 2 : 1;
  return args.slice(at);
}
