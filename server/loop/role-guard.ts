// The socket is open to every program of this user, a role's scripts among them.
import { AppError } from "../../shared/errors.ts";
import type { RouteKey } from "../../shared/routes.ts";
import { MARKER_HEADER } from "../platform/marker-process.ts";
import type { Api } from "../transport/http/api.ts";
import type { Ledger } from "./ledger.ts";
import { isPersonsCall } from "./run-processes.ts";

/** These stay open during a run: an agent's reports and questions grant nothing, and a lock must always work. */
const OPEN_TO_ALL: RouteKey[] = [
  "POST /local/hook",
  "POST /local/status-line",
  "POST /local/loop-calls",
  "POST /local/lock",
];

/** While a role runs, every other write on the socket must show that it comes from outside its run. */
export function keepRolesOut({ admission }: Api, ledger: Ledger): void {
  admission.checkLocalCaller = async (key, { req }) => {
    if (key.startsWith("GET ") || OPEN_TO_ALL.includes(key)) return;
    const runs = ledger.runningAt(Date.now());
    if (runs.length && !(await isPersonsCall(req.header(MARKER_HEADER) ?? "", runs)))
      throw new AppError("not_a_person");
  };
}
