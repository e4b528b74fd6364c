import { randomInt } from "node:crypto";
import {
  CODE_ALPHABET,
  CODE_LENGTH,
  CODE_LIFETIME_MS,
  MAX_OPEN_CODES,
  MAX_WRONG_CODES,
  MAX_WRONG_CODES_PER_ADDRESS,
  WRONG_CODE_WINDOW_MS,
} from "../../../shared/access/devices/limits.ts";
import { AppError } from "../../../shared/errors.ts";
import type { Role } from "../../../shared/platform/roles.ts";
import { newId } from "../../platform/ids.ts";

function normalise(typed: string): string {
  return typed
    .normalize("NFKC")
    .toUpperCase()
    .replace(/[\s\p{Pd}]/gu, "")
    .replace(/O/g, "0")
    .replace(/[IL]/g, "1");
}

/** Single-use pairing codes, and the limit on guessing them. They are never written down. */
export class PairingCodes {
  #open: { id: string; code: string; role: Role; expiresAt: number; issuer?: string }[] = [];
  /** The ids of the latest codes that paired a device. */
  #used: string[] = [];
  #wrong: { address: string; at: number }[] = [];

  issue(role: Role, now: number, issuer?: string): { id: string; code: string; expiresAt: number } {
    const code = Array.from(
      { length: CODE_LENGTH },
      () => CODE_ALPHABET[randomInt(CODE_ALPHABET.length)],
    ).join("");
    const id = newId();
    const expiresAt = now + CODE_LIFETIME_MS;
    this.#open = [...this.#open, { id, code, role, expiresAt, issuer }].slice(-MAX_OPEN_CODES);
    // Only the owner can ask for a code, and should not wait out a stranger's guesses.
    this.#wrong = [];
    return { id, code: `${code.slice(0, 4)}-${code.slice(4)}`, expiresAt };
  }

  stateOf(id: string, now: number): "open" | "used" | "gone" {
    if (this.#used.includes(id)) return "used";
    return this.#open.some((open) => open.id === id && now < open.expiresAt) ? "open" : "gone";
  }

  /** All of them, or those that one device asked for. */
  withdraw(issuer?: string): void {
    this.#open = this.#open.filter((open) => issuer !== undefined && open.issuer !== issuer);
  }

  redeem(typed: string, address: string, now: number): Role {
    this.#wrong = this.#wrong.filter(({ at }) => now - at < WRONG_CODE_WINDOW_MS);
    const fromAddress = this.#wrong.filter((guess) => guess.address === address).length;
    if (fromAddress >= MAX_WRONG_CODES_PER_ADDRESS || this.#wrong.length >= MAX_WRONG_CODES) {
      throw new AppError("too_many_codes");
    }
    const code = normalise(typed);
    const match = this.#open.find((open) => open.code === code && now < open.expiresAt);
    if (!match) {
      this.#wrong.push({ address, at: now });
      throw new AppError("wrong_code");
    }
    this.#open = this.#open.filter((open) => open !== match);
    this.#used = [...this.#used, match.id].slice(-MAX_OPEN_CODES);
    return match.role;
  }
}
