import { z } from "zod";
import { MirrorKind } from "../../shared/todos/contract.ts";
import { DEFAULT_LIST_NAME, MAX_LIST_NAME_CHARACTERS } from "../../shared/todos/limits.ts";

const ServerUrl = z
  .url({ protocol: /^https?$/, error: "expected an address such as https://dav.example.com", abort: true })
  .refine(
    (url) => !new URL(url).username && !new URL(url).password,
    'use "username" and "password" to log in',
  );

const CalDavAccount = z.strictObject({
  url: z.string().trim().pipe(ServerUrl),
  username: z.string().trim().min(1),
  password: z.string(),
});
export type CalDavAccount = z.infer<typeof CalDavAccount>;

export const TodoSettings = z
  .strictObject({
    mirror: z.string().trim().toLowerCase().pipe(MirrorKind).optional(),
    list: z.string().trim().min(1).max(MAX_LIST_NAME_CHARACTERS).default(DEFAULT_LIST_NAME),
    caldav: CalDavAccount.optional(),
  })
  .refine(({ mirror, caldav }) => mirror !== "caldav" || caldav, {
    path: ["mirror"],
    error: 'also give "caldav", with "url", "username" and "password"',
  })
  .transform(({ mirror, ...rest }) => {
    const usual: MirrorKind = process.platform === "darwin" ? "reminders" : "off";
    return { ...rest, mirror: mirror ?? (rest.caldav ? "caldav" : usual) };
  });
