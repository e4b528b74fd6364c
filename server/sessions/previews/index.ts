import { setTimeout as sleep } from "node:timers/promises";
import type { Context } from "hono";
import type { Device } from "../../../shared/access/devices/contract.ts";
import { AppError } from "../../../shared/errors.ts";
import { machineOf } from "../../../shared/machines/ids.ts";
import { ROUTES } from "../../../shared/routes.ts";
import { MAX_PREVIEWS, PREVIEW_START_WAIT_MS } from "../../../shared/sessions/previews/limits.ts";
import type { Core } from "../../transport/core.ts";
import type { SessionParts } from "../index.ts";
import { LocalWay, type Way } from "./dev-server.ts";
import type { PreviewsElsewhere, Target } from "./elsewhere.ts";
import { Forwarder } from "./forward.ts";
import { Origins } from "./origins.ts";
import { type DevServer, devServersOf, type Owner, ownPorts, type Survey, surveyPorts } from "./ports.ts";
import { Preview, type Subject } from "./preview.ts";

const OPEN = "POST /api/sessions/:id/previews";

/** Shows a session's dev servers on a device. Nothing runs until someone asks. */
export function startPreviews(
  core: Core,
  { agents, sessions, reconciler }: SessionParts,
  elsewhere: PreviewsElsewhere,
): void {
  const { api, addresses } = core;
  const origins = new Origins(core);
  /** Each preview, with a promise that resolves once it has its address. */
  const previews = new Map<Preview, Promise<void>>();
  let surveying: Promise<Survey> | undefined;
  const isShared = agents.isShared.bind(agents);

  const previewsOf = (id: string): Preview[] =>
    [...previews.keys()].filter(({ subject }) => subject.sessionId === id);

  function end(some: Iterable<Preview>): void {
    for (const preview of some) preview.end();
  }

  function survey(): Promise<Survey> {
    surveying ??= surveyPorts(isShared).finally(() => {
      surveying = undefined;
    });
    return surveying;
  }

  function devServers(sessionId: string, seen: Survey): DevServer[] {
    const live = sessions.live().map(
      ({ id, cwd, process, pane }): Owner => ({
        id,
        cwd,
        agentPid: process?.pid,
        panePid: pane ? reconciler.panes.find(pane)?.pid : undefined,
      }),
    );
    const session = live.find(({ id }) => id === sessionId);
    return session ? devServersOf(session, live, seen) : [];
  }

  const devServerAt = ({ sessionId, port }: Target, seen: Survey): DevServer | undefined =>
    devServers(sessionId, seen).find((server) => server.port === port);

  const findNow = async (target: Target): Promise<DevServer | undefined> =>
    devServerAt(target, await survey());

  /**
   * Where the caller reaches pocketdeck: a browser's `Origin`, which is already checked, or else the `Host`.
   */
  function appOriginOf({ req }: Context): string {
    const host = req.header("host")?.toLowerCase();
    const isLocal = host === `127.0.0.1:${addresses.port}` || host === `localhost:${addresses.port}`;
    return req.header("origin") ?? (isLocal ? `http://${host}` : addresses.bestUrl);
  }

  function start(subject: Subject, way: Way): Preview {
    const byLastUse = [...previews.keys()].sort((one, other) => other.usedAt - one.usedAt);
    end(byLastUse.slice(MAX_PREVIEWS - 1));
    const preview = new Preview(subject, new Forwarder(way), () => api.admission.isLocked());
    preview.ended.addEventListener("abort", () => previews.delete(preview));
    const ready = origins.open(preview).then((address) => {
      preview.address = address;
    });
    ready.catch(() => preview.end());
    previews.set(preview, ready);
    return preview;
  }

  /** Throws unless the session offers that port. */
  async function wayTo(target: Target, device: Device): Promise<Way> {
    const { sessionId, port } = target;
    if (machineOf(sessionId)) return elsewhere.wayTo(target, device);
    sessions.get(sessionId);
    // A fresh survey, since a shared one may have begun before the dev server started.
    const seen = await surveyPorts(isShared);
    if (ownPorts(seen).has(port)) throw new AppError("own_port");
    const server = devServerAt(target, seen);
    if (!server) throw new AppError("port_not_offered");
    return new LocalWay(server, () => findNow(target));
  }

  api.handle("GET /api/sessions/:id/previews", async ({ params, device }) => {
    const { id } = params;
    const offered = machineOf(id)
      ? await elsewhere.ports(id, device)
      : devServers(sessions.get(id).id, await survey());
    const ports = offered.map(({ port, command }) => ({
      port,
      command,
      open: previewsOf(id).some((preview) => preview.subject.port === port && preview.isOpenTo(device.id)),
    }));
    return { ports };
  });

  api.handle(OPEN, async ({ params, body: { port }, device, context }, pass) => {
    const subject = { sessionId: params.id, port, appOrigin: appOriginOf(context) };
    const way = await wayTo(subject, device);
    api.admission.check(ROUTES[OPEN], pass);
    // The home only asks whether it may, and makes the link itself.
    if (pass.fromHome) return { url: `http://localhost:${port}/` };

    const preview =
      previewsOf(subject.sessionId).find(
        (known) => known.subject.port === port && known.subject.appOrigin === subject.appOrigin,
      ) ?? start(subject, way);
    await Promise.race([previews.get(preview), sleep(PREVIEW_START_WAIT_MS, undefined, { ref: false })]);
    api.admission.check(ROUTES[OPEN], pass);
    if (preview.ended.aborted) throw new AppError("preview_ended");
    if (!preview.address) throw new AppError("preview_starting");
    return { url: preview.link(device.id, pass.provenUntil) };
  });

  api.handle("DELETE /api/sessions/:id/previews", ({ params, device }) => {
    if (machineOf(params.id)) elsewhere.ended(params.id, device);
    else sessions.get(params.id);
    end(previewsOf(params.id));
    return { ok: true };
  });

  elsewhere.serve((id) => sessions.live().some((session) => session.id === id), findNow);
  elsewhere.onSessionEnd((id) => end(previewsOf(id)));
  sessions.on("changed", ({ id, ending }) => ending && end(previewsOf(id)));
  sessions.on("unlisted", ({ id }) => end(previewsOf(id)));
  api.sockets.on("cutOff", (deviceId) => {
    for (const preview of previews.keys()) preview.shutOut(deviceId);
  });
  api.sockets.on("lockedOut", () => end(previews.keys()));
  core.onStop(() => end(previews.keys()));
}
