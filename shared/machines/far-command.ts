import type { Side } from "./contract.ts";

/**
 * What ssh runs at the other end, to be taken there as `side`. ssh gives a command a bare PATH, and the one
 * quoted word reads the same in every login shell.
 */
export function farCommand(side: Side, name?: string): string {
  const path = "$PATH:/opt/homebrew/bin:/usr/local/bin:$HOME/.local/bin";
  return `sh -c 'PATH=${path}; exec pocketdeck machine accept-${side}${name ? ` ${name}` : ""}'`;
}

/** Before a key in the home's authorized_keys, it lets that key be the machine `name` and nothing more. */
export const keyOptionsFor = (name: string): string => `restrict,command="${farCommand("machine", name)}"`;
