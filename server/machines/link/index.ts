import { EventEmitter } from "node:events";
import { hostname } from "node:os";
import { AppError } from "../../../shared/errors.ts";
import type { Core } from "../../transport/core.ts";
import type { LinkEvents, Links } from "./ends.ts";

export function startLinks({ link }: Core): Links {
  link.provide("machines", () => []);
  link.provide("thisMachine", () => [{ id: "this", name: hostname(), home: null }]);
  return {
    machines: Object.assign(new EventEmitter<LinkEvents>(), {
      all: () => [],
      find: () => undefined,
      request: () => {
        throw new AppError("no_such_machine");
      },
      clockAheadMs: () => 0,
    }),
    home: Object.assign(new EventEmitter<LinkEvents>(), { current: () => undefined, serve: () => {} }),
  };
}
