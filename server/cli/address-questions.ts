import { note, password, select, text } from "@clack/prompts";
import { isLoggedIn } from "../transport/tunnel/account.ts";
import { credentialsFromToken } from "../transport/tunnel/credentials.ts";
import { defaultTunnelName, urlOfHostname } from "../transport/tunnel/named-setup.ts";
import { capabilities } from "../transport/tunnel/tailscale.ts";
import { type AddressChoice, changesFor } from "./address-choice.ts";
import { agrees, answerTo } from "./questions.ts";

const WAYS: { value: AddressChoice["way"]; label: string; hint: string }[] = [
  { value: "login", label: "My domain on Cloudflare", hint: "lasting; Cloudflare can see the traffic" },
  { value: "token", label: "A tunnel from Cloudflare's dashboard", hint: "the same, by its token" },
  { value: "funnel", label: "Tailscale Funnel", hint: "lasting; needs no domain, and no app on the phone" },
  { value: "tailscale", label: "My tailnet only", hint: "lasting and private; the phone needs Tailscale" },
  { value: "quick", label: "A quick tunnel", hint: "no account; a new address at each start" },
];

/** Turns a parser's refusal into the message under a question. */
const checkedBy =
  (parse: (typed: string) => unknown) =>
  (typed = ""): string | undefined => {
    try {
      return void parse(typed);
    } catch (error) {
      return (error as Error).message;
    }
  };

async function askDetails(home: string, way: AddressChoice["way"]): Promise<AddressChoice> {
  if (way !== "login" && way !== "token") return { way };
  const question = { message: "Which host name?", placeholder: "deck.example.com" };
  const url = urlOfHostname(await answerTo(text({ ...question, validate: checkedBy(urlOfHostname) })));
  if (way === "login") return { way, url, name: defaultTunnelName(home), overwriteDns: false };
  const validate = checkedBy(credentialsFromToken);
  return { way, url, token: await answerTo(password({ message: "Paste the tunnel's token", validate })) };
}

/** Funnel asks the least and shows the traffic to nobody, so only a domain that is ready to use beats installing it. */
async function fittingWay(): Promise<AddressChoice["way"]> {
  const hasTailscale = await capabilities().then(
    () => true,
    () => false,
  );
  return !hasTailscale && isLoggedIn() ? "login" : "funnel";
}

/** Undefined if the person leaves things as they are. `current` is the address that they have. */
export async function askForAddress(home: string, current?: string): Promise<AddressChoice | undefined> {
  const keep = { value: "keep" as const, label: current ? `As now: ${current}` : "Not now" };
  const best = await fittingWay();
  const recommended = WAYS.flatMap((way) =>
    way.value === best ? { ...way, label: `${way.label} (recommended)` } : [],
  );
  const ways = [...recommended, ...WAYS.filter(({ value }) => value !== best)];
  const options = current ? [keep, ...ways] : [...ways, keep];
  const message = "How should your phone reach this machine?";
  const way = await answerTo(select<AddressChoice["way"] | "keep">({ message, options }));
  if (way === "keep") return undefined;
  const choice = await askDetails(home, way);
  note(changesFor(home, choice).join("\n"), "This will");
  return (await agrees("Set the address up?")) ? choice : undefined;
}
