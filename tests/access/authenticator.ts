import { createHash, generateKeyPairSync, randomBytes, sign } from "node:crypto";
import { isoCBOR } from "@simplewebauthn/server/helpers";
import { type Client, clientFor, type Server } from "../support/server.ts";

const sha256 = (data: string | Buffer) => createHash("sha256").update(data).digest();
const [PRESENT, VERIFIED, HAS_KEY] = [0x01, 0x04, 0x40];

/** A passkey in software, which unlike a browser's can be made to sign the wrong thing. */
export function createPasskey(server: Server) {
  const home = `http://localhost:${server.port}`;
  const { privateKey, publicKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  const rawId = randomBytes(16);
  const id = rawId.toString("base64url");
  const wrap = (response: Record<string, Uint8Array>) => ({
    ...{ id, rawId: id, type: "public-key", clientExtensionResults: {} },
    response: Object.fromEntries(
      Object.entries(response).map(([name, bytes]) => [name, Buffer.from(bytes).toString("base64url")]),
    ),
  });
  const header = (flags: number) => Buffer.concat([sha256("localhost"), Buffer.from([flags, 0, 0, 0, 0])]);

  async function clientData(client: Client, type: string, origin = home) {
    const { body } = await client.request("POST", "/api/passkey/challenge", undefined, { origin: home });
    return Buffer.from(JSON.stringify({ type, challenge: body.challenge, origin }));
  }

  async function registration(client: Client) {
    const [x, y] = ["x", "y"].map((axis) =>
      Buffer.from(publicKey.export({ format: "jwk" })[axis] as string, "base64url"),
    );
    const key = isoCBOR.encode(
      new Map([
        [1, 2],
        [3, -7],
        [-1, 1],
        [-2, x],
        [-3, y],
      ]),
    );
    const authData = Buffer.concat([
      header(PRESENT | VERIFIED | HAS_KEY),
      Buffer.alloc(16),
      Buffer.from([0, 16]),
      rawId,
      key,
    ]);
    const attestationObject = isoCBOR.encode(
      new Map([
        ["fmt", "none"],
        ["attStmt", new Map()],
        ["authData", authData],
      ]),
    );
    return wrap({ clientDataJSON: await clientData(client, "webauthn.create"), attestationObject });
  }

  async function assertion(client: Client, { origin = home, verified = true } = {}) {
    const clientDataJSON = await clientData(client, "webauthn.get", origin);
    const authenticatorData = header(PRESENT | (verified ? VERIFIED : 0));
    const signature = sign("sha256", Buffer.concat([authenticatorData, sha256(clientDataJSON)]), privateKey);
    return wrap({ clientDataJSON, authenticatorData, signature });
  }

  /** The same device, with the proof's cookie too. */
  async function proven(client: Client, path: string, credential: object) {
    const { status, body, headers } = await client.post(path, credential);
    if (status !== 200) throw new Error(JSON.stringify(body));
    return clientFor(server.url, `${client.cookie}; ${headers.getSetCookie()[0].split(";")[0]}`);
  }

  return {
    registration,
    assertion,
    enrol: async (client: Client) => proven(client, "/api/passkey", await registration(client)),
    prove: async (client: Client) => proven(client, "/api/passkey/proof", await assertion(client)),
  };
}
