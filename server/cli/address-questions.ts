import { note, password, select, text } from "@clack/prompts";
import { credentialsFromToken } from "../tunnel/credentials.ts";
import { defaultTunnelName, urlOfHostname } from "../tunnel/named-setup.ts";
import { type AddressChoice, changesFor } from "./address-choice.ts";
import { agrees, answerTo } from "./questions.ts";

const WAYS: { value: AddressChoice["way"]; label: string; hint: string }[] = [
  { value: "login", label: "My domain on Cloudflare", hint: "lasting; Cloudflare can see the traffic" },
  { value: "token", label: "A tunnel from Cloudflare's dashboard", hint: "the same, by its token" },
  { value: "tailscale", label: "Tailscale", hint: "lasting, private, and needs no domain" },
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
  if (way === "tailscale" || way === "quick") return { way };
  const question = { message: "Which host name?", placeholder: "deck.example.com" };
  const url = urlOfHostname(await answerTo(text({ ...question, validate: checkedBy(urlOfHostname) })));
  if (way === "login") return { way, url, name: defaultTunnelName(home), overwriteDns: false };
  const validate = checkedBy(credentialsFromToken);
  return { way, url, token: await answerTo(password({ message: "Paste the tunnel's token", validate })) };
}

/** Undefined if the person leaves things as they are. `current` is the address that they have. */
export async function askForAddress(home: string, current?: string): Promise<AddressChoice | undefined> {
  const keep = { value: "keep" as const, label: current ? `As now: ${current}` : "Not now" };
  const options = current ? [keep, ...WAYS] : [...WAYS, keep];
  const message = "How should your phone reach this machine?";
  const way = await answerTo(select<AddressChoice["way"] | "keep">({ message, options }));
  if (way === "keep") return undefined;
  const choice = await askDetails(home, way);
  note(changesFor(home, choice).join("\n"), "This will");
  return (await agrees("Set the address up?")) ? choice : undefined;
}
