import { randomBytes } from "node:crypto";

/** Short enough to type. Ids name things; they are never secrets. */
export function newId(): string {
  return randomBytes(6).toString("hex");
}
