import { z } from "zod";
import type { PermissionDetail } from "../../../../shared/inbox/contract.ts";
import type { Act } from "../../../../shared/inbox/rules/act.ts";
import { shellWord } from "../../../platform/shell-word.ts";
import { scriptOf, typedIn } from "../threads/shell-line.ts";
import { title } from "../threads/titles.ts";
import { type Ask, fieldsOf, leftToTerminal, permissionCard } from "./ask.ts";

const Params = z.object({
  kind: z.enum(["command", "writeStdin"]).default("command"),
  command: z.string().nullish(),
  cwd: z.string().nullish(),
  reason: z.string().nullish(),
  environmentId: z.string().nullish(),
  networkApprovalContext: z.object({ host: z.string(), protocol: z.string() }).nullish(),
  additionalPermissions: z.unknown().optional(),
  availableDecisions: z.array(z.unknown()).nullish(),
});

const CommandRule = z.object({
  acceptWithExecpolicyAmendment: z.object({ execpolicy_amendment: z.array(z.string()) }),
});
const HostRule = z.object({
  applyNetworkPolicyAmendment: z.object({
    network_policy_amendment: z.object({ host: z.string(), action: z.literal("allow") }),
  }),
});

const OTHER_CHOICES = "Codex asks about a command, with choices that only its terminal has.";

const SAVED = "in Codex's rules, for every project";

/** How Codex words a request that one of the person's own Codex rules raised. */
const BY_POLICY = /requires approval/;

const quoted = (word: string): string => (/^[\w./:=@+-]+$/.test(word) ? word : shellWord(word));

/** What a decision would allow from now on, if anything. */
function lastingEffect(decision: unknown, subject: string): PermissionDetail["always"] {
  if (decision === "acceptForSession") return { rules: [subject], scope: "for this session" };
  const words = CommandRule.safeParse(decision).data?.acceptWithExecpolicyAmendment.execpolicy_amendment;
  if (words) return { rules: [`${words.map(quoted).join(" ")} *`], scope: SAVED };
  const host = HostRule.safeParse(decision).data?.applyNetworkPolicyAmendment.network_policy_amendment.host;
  return host ? { rules: [host], scope: SAVED } : null;
}

export function askAboutCommand(params: unknown): Ask {
  const asked = Params.parse(params);
  const { kind, reason, additionalPermissions, networkApprovalContext: network } = asked;
  const command = asked.command ? scriptOf(asked.command) : undefined;
  const url =
    network && `${network.protocol.startsWith("http") ? network.protocol : "https"}://${network.host}`;
  const subject = network?.host ?? command;
  const offered = asked.availableDecisions ?? ["accept", "decline"];
  const refusal = ["decline", "cancel"].find((decision) => offered.includes(decision));
  const fields = fieldsOf({
    command: url && command,
    "typed into a running command": kind === "writeStdin" ? "yes" : undefined,
    "further permissions": additionalPermissions,
    environment: asked.environmentId === "local" ? undefined : asked.environmentId,
  });
  const isPlain = fields.every(({ name }) => name === "command") && !BY_POLICY.test(reason ?? "");
  const doubt = isPlain ? undefined : "It asks for more than to run, or Codex's own rules ask about it.";
  const acts: Act[] = [];
  if (url) acts.push({ tool: "WebFetch", type: "fetch", url, doubt });
  if (command) acts.push({ tool: "Bash", type: "command", command, doubt });
  // The running command may be a shell.
  const typed = kind === "writeStdin" && command && typedIn(command);
  if (typed) acts.push({ tool: "Bash", type: "command", command: typed, doubt });
  const cwd = asked.cwd ?? undefined;
  const forRules = { acts, cwd, quietRefusal: { decision: "decline" } };
  if (!subject || !refusal || !offered.includes("accept"))
    return { ...leftToTerminal(OTHER_CHOICES), ...forRules };

  const lasting = offered.find((decision) => lastingEffect(decision, subject));
  return {
    card: permissionCard(title(url ? `Network: ${subject}` : `Bash: ${subject}`), {
      tool: url ? "WebFetch" : "Bash",
      action: url ? { type: "url", url } : { type: "command", command: subject },
      description: reason ?? null,
      fields,
      cwd,
      always: lastingEffect(lasting, subject),
      denyStopsTurn: refusal === "cancel",
    }),
    ...forRules,
    resultFor: ({ decision }) => ({
      decision: decision === "allow" ? "accept" : decision === "always" ? lasting : refusal,
    }),
  };
}
