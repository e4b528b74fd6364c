import { Resolver } from "node:dns/promises";
import { isIP } from "node:net";
import { PROBE_TIMEOUT_MS } from "../../../shared/transport/limits.ts";
import { errorCode } from "../../platform/files.ts";

export type Publication = "published" | "absent" | "unknown";

const newResolver = (): Resolver => new Resolver({ timeout: PROBE_TIMEOUT_MS, tries: 1 });

/**
 * Asks the zone's own name server whether a name exists. An ordinary look-up that comes too early
 * is remembered as a failure by this machine, and by the router that the phone asks too.
 */
export async function publication(hostname: string, usual = newResolver(), port = 53): Promise<Publication> {
  if (isIP(hostname) || !hostname.includes(".")) return "published";
  const direct = newResolver();
  try {
    const [nameServer = ""] = await usual.resolveNs(hostname.slice(hostname.indexOf(".") + 1));
    direct.setServers((await usual.resolve4(nameServer)).slice(0, 1).map((address) => `${address}:${port}`));
  } catch {
    return "unknown";
  }
  return direct.resolve4(hostname).then(
    () => "published",
    (error) => (["ENOTFOUND", "ENODATA"].includes(errorCode(error) ?? "") ? "absent" : "unknown"),
  );
}
