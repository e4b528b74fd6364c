import type { Device } from "../../../shared/access/devices/contract.ts";
import { MAX_AUDIT_DETAIL_CHARACTERS, REFUSAL_REPEAT_MS } from "../../../shared/access/limits.ts";
import { oneLine } from "../../../shared/platform/visible-text.ts";
import { ROUTES } from "../../../shared/routes.ts";
import type { Core } from "../../transport/core.ts";
import { daily } from "../../transport/daily.ts";
import type { Call } from "../../transport/http/api.ts";
import { AuditLog, type NewEntry } from "./log.ts";
import { detailsOf } from "./wording.ts";

/** What an id in a route's path stands for, if that is known. */
export type NameOf = (id: string) => string | undefined;

/** Writes each audited call down before it acts, and adds how it ended. */
export function startAudit(core: Core, nameOf: NameOf): void {
  const { api, log } = core;
  const audit = new AuditLog(core.db);
  const begun = new WeakMap<Call, { id: number; names: string[] }>();
  let refusals = { since: 0, seen: new Set<string>() };
  const namesIn = ({ params }: Call): string[] => Object.values(params).map((id) => nameOf(id) ?? id);

  function entryFor(call: Call, names: string[], outcome: string): NewEntry {
    const paired = call.key === "POST /api/pair" ? (call.reply as { device: Device }).device : undefined;
    const device = call.device ?? paired;
    const parts = [...detailsOf(call), ...names].filter(Boolean);
    // Never cut off, or the entry would read as this machine's own.
    const where = call.machine ? `${parts.length ? " · " : ""}on ${call.machine.name}` : "";
    return {
      deviceId: device?.id ?? null,
      deviceName: device?.name ?? "the desk",
      route: call.key,
      detail: oneLine(parts.join(" · "), MAX_AUDIT_DETAIL_CHARACTERS - where.length) + where,
      outcome,
    };
  }

  /** A page that is refused a socket asks again every few seconds. */
  function repeats(refusal: NewEntry): boolean {
    const text = JSON.stringify(refusal);
    if (Date.now() - refusals.since > REFUSAL_REPEAT_MS) refusals = { since: Date.now(), seen: new Set() };
    return refusals.seen.has(text) || !refusals.seen.add(text);
  }

  /** A log that cannot be written must not stop a lock, or the terminal that frees the disk. */
  function on(event: "began" | "ended", write: (call: Call) => void): void {
    api.on(event, (call) => {
      // A call with no token is logged only if it succeeds, or strangers could fill the log.
      if (ROUTES[call.key].access === "open" && !call.reply) return;
      try {
        write(call);
      } catch (err) {
        log.error({ err, route: call.key, device: call.device?.id }, "the audit log could not be written");
      }
    });
  }

  on("began", (call) => {
    const names = namesIn(call);
    begun.set(call, { names, id: audit.add(entryFor(call, names, "unfinished")) });
  });
  on("ended", (call) => {
    const start = begun.get(call);
    const entry = entryFor(call, start?.names ?? namesIn(call), call.refusal?.code ?? "ok");
    if (start) audit.revise(start.id, entry);
    else if (!repeats(entry)) audit.add(entry);
  });

  api.handle(["GET /api/audit", "GET /local/audit"], ({ query }) => audit.page(query));
  daily(core, () => audit.prune());
}
