import { createHash, randomUUID } from "node:crypto";
import { type DAVResponse, davRequest, deleteObject, makeCalendar, propfind, updateObject } from "tsdav";
import { AppError } from "../../../shared/errors.ts";
import type { CalDavAccount } from "../../platform/todo-settings.ts";
import { type Backend, type Change, type Found, LIST_COLOUR, listKey } from "../mirror/reminder.ts";
import { connectionTo } from "./connection.ts";
import { blankTodo, readTodo, writeTodo } from "./vtodo.ts";

const TODOS_WITH_A_KEY = `<?xml version="1.0" encoding="utf-8"?>
<c:calendar-query xmlns:d="DAV:" xmlns:c="urn:ietf:params:xml:ns:caldav">
  <d:prop><d:getetag/><c:calendar-data/></d:prop>
  <c:filter><c:comp-filter name="VCALENDAR"><c:comp-filter name="VTODO">
    <c:prop-filter name="DESCRIPTION"><c:text-match>#</c:text-match></c:prop-filter>
  </c:comp-filter></c:comp-filter></c:filter>
</c:calendar-query>`;

const CALENDAR = { "content-type": "text/calendar; charset=utf-8" };

/** An element's text, which some servers wrap in CDATA. */
const textOf = (element?: { _cdata?: string }): string => String(element?._cdata ?? element ?? "");

/** The same name always gives the same folder, so a retry after a lost response makes no second list. */
const folderFor = (list: string): string =>
  `pocketdeck-${createHash("sha256").update(listKey(list)).digest("hex").slice(0, 12)}/`;

function holdsTodos({ props }: DAVResponse): boolean {
  const kinds = [props?.supportedCalendarComponentSet?.comp ?? []].flat();
  const takesTodos = !kinds.length || kinds.some((kind) => kind._attributes?.name === "VTODO");
  return Boolean(props?.resourcetype?.calendar) && takesTodos;
}

export class CalDav implements Backend {
  readonly #url: string;
  readonly #fetch: typeof fetch;
  #home: string | undefined;
  /** What the last `read` saw, which is what `write` changes. */
  #listUrl: string | undefined;
  #objects = new Map<string, { etag: string; data: string }>();

  constructor(account: CalDavAccount, stop: AbortSignal) {
    this.#url = account.url;
    this.#fetch = connectionTo(account, stop);
  }

  async read(list: string): Promise<Found[]> {
    const url = await this.#findList(list);
    this.#listUrl = url;
    this.#objects.clear();
    if (!url) return [];
    const init = { method: "REPORT", headers: { depth: "1" }, body: TODOS_WITH_A_KEY } as const;
    for (const { href, props } of await davRequest({
      url,
      init,
      convertIncoming: false,
      fetch: this.#fetch,
    })) {
      if (!href || !props?.calendarData) continue;
      this.#objects.set(new URL(href, url).href, {
        etag: textOf(props.getetag),
        data: textOf(props.calendarData),
      });
    }
    return [...this.#objects].flatMap(([id, { data }]) => readTodo(id, data) ?? []);
  }

  async write(list: string, changes: Change[]): Promise<void> {
    const listUrl = this.#listUrl ?? (await this.#makeList(list));
    const fetch = this.#fetch;
    for (const { from, to } of changes) {
      const uid = randomUUID();
      const url = from?.id ?? new URL(`${uid}.ics`, listUrl).href;
      const { etag, data = blankTodo(uid) } = this.#objects.get(url) ?? {};
      if (to) await updateObject({ url, etag, data: writeTodo(data, to), headers: CALENDAR, fetch });
      else await deleteObject({ url, etag, fetch });
    }
  }

  async #follow(url: string, property: string, name: string): Promise<string> {
    const [reply] = await propfind({ url, props: { [property]: {} }, depth: "0", fetch: this.#fetch });
    const [href] = [reply?.props?.[name]?.href ?? []].flat();
    if (href) return new URL(textOf(href).replace(/\/?$/, "/"), url).href;
    const fix =
      'Set "todos.caldav.url" in config.json to the address that the server gives for CalDAV clients.';
    throw new AppError("mirror_failed", `No CalDAV account was found at ${url}. ${fix}`);
  }

  /** People give the bare host, as they do to an iPhone. RFC 6764 says where to look then. */
  #principalUrl(): Promise<string> {
    const at = (url: string): Promise<string> =>
      this.#follow(url, "d:current-user-principal", "currentUserPrincipal");
    return at(this.#url).catch((error: AppError) => {
      if (error.code !== "mirror_failed") throw error;
      return at(new URL("/.well-known/caldav", this.#url).href).catch((second: AppError) => {
        throw second.code === "caldav_password" ? second : error;
      });
    });
  }

  async #homeUrl(): Promise<string> {
    this.#home ??= await this.#follow(await this.#principalUrl(), "c:calendar-home-set", "calendarHomeSet");
    return this.#home;
  }

  async #findList(list: string): Promise<string | undefined> {
    const url = await this.#homeUrl();
    const props = { "d:displayname": {}, "d:resourcetype": {}, "c:supported-calendar-component-set": {} };
    const lists = (await propfind({ url, props, depth: "1", fetch: this.#fetch })).filter(holdsTodos);
    const match =
      lists.find(({ href }) => href?.endsWith(`/${folderFor(list)}`)) ??
      lists.find(({ props }) => listKey(textOf(props?.displayname)) === listKey(list));
    return match?.href && new URL(match.href.replace(/\/?$/, "/"), url).href;
  }

  async #makeList(list: string): Promise<string> {
    const url = new URL(folderFor(list), await this.#homeUrl()).href;
    const props = {
      "d:displayname": list,
      "ca:calendar-color": LIST_COLOUR,
      "c:supported-calendar-component-set": { "c:comp": { _attributes: { name: "VTODO" } } },
    };
    await makeCalendar({ url, props, fetch: this.#fetch });
    return url;
  }
}
