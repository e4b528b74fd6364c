import { z } from "zod";
import type { Act } from "../../../../shared/inbox/rules/act.ts";
import { title } from "../threads/titles.ts";
import { type Ask, fieldsOf, permissionCard } from "./ask.ts";

const Paths = z.array(z.string()).nullish();
const Entry = z.object({ access: z.string(), path: z.looseObject({ path: z.string().optional() }) });

/** Strict, since a card must not grant a kind of permission that it does not show. */
const Wanted = z.strictObject({
  network: z.object({ enabled: z.boolean().nullish() }).nullish(),
  fileSystem: z.object({ read: Paths, write: Paths, entries: z.array(Entry).optional() }).nullish(),
});

const Params = z.object({ reason: z.string().nullish(), permissions: z.unknown() });

const DOUBT = "It widens the sandbox for a whole turn.";

/** Codex asks to widen its sandbox, for every call that follows. */
export function askForPermissions(params: unknown): Ask {
  const { reason, permissions } = Params.parse(params);
  const { network, fileSystem } = Wanted.parse(permissions);
  const listed = (access: "read" | "write"): { access: string; path: string }[] =>
    fileSystem?.[access]?.map((path) => ({ access, path })) ?? [];
  const places = fileSystem?.entries?.map(({ access, path }) => ({
    access,
    path: path.path ?? JSON.stringify(path),
  })) ?? [...listed("read"), ...listed("write")];
  const grants = [
    ...(network?.enabled ? ["network"] : []),
    ...places.map((one) => `${one.access} ${one.path}`),
  ];
  const acts = places.flatMap(({ access, path }): Act[] =>
    access === "read" || access === "write"
      ? [{ tool: "Permissions", type: access, path, doubt: DOUBT }]
      : [],
  );
  return {
    card: permissionCard(title(`Permissions: ${grants.join(", ")}`), {
      tool: "Permissions",
      action: { type: "fields" },
      description: reason ?? null,
      fields: fieldsOf({ "for the rest of this turn": grants.join("\n") }),
      always: { rules: grants, scope: "for this session" },
    }),
    acts,
    resultFor: ({ decision }) => ({
      permissions: decision === "deny" ? {} : permissions,
      scope: decision === "always" ? "session" : "turn",
    }),
  };
}
