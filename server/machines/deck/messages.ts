import { z } from "zod";
import { Item } from "../../../shared/inbox/contract.ts";
import { HomeRules } from "../../../shared/inbox/rules/contract.ts";
import { MAX_NOTICE_CHARACTERS } from "../../../shared/machines/deck/limits.ts";
import { Done, PageReport } from "../../../shared/platform/contract.ts";

const Text = z.string().max(MAX_NOTICE_CHARACTERS);

/** Something that a machine wants the home's devices told. Its `id` and `path` are in the machine's own names. */
export const MachineNotice = z.object({
  /** The same each time that it is sent. */
  id: z.string().regex(/^[\w-]{1,64}$/),
  topic: z.enum(["waiting", "finished", "error", "always"]),
  title: Text,
  body: Text,
  discreet: Text,
  /** Only a page about the machine itself, so that it cannot lead a person to another's card. */
  path: z.string().regex(/^\/((inbox|sessions|loops)\/[\w-]{1,64}|resume|settings|settings\/undo)$/),
  isReply: z.boolean().optional(),
});
export type MachineNotice = z.infer<typeof MachineNotice>;

/** Sent again on each new link, until the home has called `NOTICE_DONE`. */
export const NOTICE = {
  name: "notice",
  /** The item is left out if it is too large for a push. */
  schema: MachineNotice.extend({ item: Item.optional() }),
};

export const NOTICE_DONE = { name: "notice-done", body: MachineNotice.pick({ id: true }), reply: Done };

/** What a person does in a page at the home. Null when that page has closed. */
export const PAGE_REPORT = {
  name: "page-report",
  body: z.object({ page: z.string().max(64), report: PageReport.nullable() }),
  reply: Done,
};

export const HOME_RULES = { name: "rules", body: HomeRules, reply: Done };
