import { z } from "zod";
import { AppError } from "../../../shared/errors.ts";
import { parseJson } from "../../platform/json.ts";

/** A tunnel's token is cloudflared's credentials file under shorter keys, in base64. */
const Token = z
  .object({ a: z.string(), s: z.string(), t: z.guid(), e: z.string().optional() })
  .transform(({ a, s, t, e }) => ({ AccountTag: a, TunnelSecret: s, TunnelID: t, Endpoint: e }));
export type Credentials = z.output<typeof Token>;

/** Takes the token alone, or the whole command that the dashboard offers for copying. */
export function credentialsFromToken(pasted: string): Credentials {
  const [token = ""] = /eyJ[\w+/=-]+/.exec(pasted) ?? [];
  const credentials = parseJson(Buffer.from(token, "base64").toString(), Token);
  if (!credentials) throw new AppError("bad_tunnel_token");
  return credentials;
}
