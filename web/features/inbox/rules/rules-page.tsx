import "./rules.css";
import Plus from "lucide-solid/icons/plus";
import ShieldCheck from "lucide-solid/icons/shield-check";
import ShieldExclamationPoint from "lucide-solid/icons/shield-exclamation-point";
import { createSignal, For, type JSX, Show } from "solid-js";
import type { Rule, RuleDraft, RuleList } from "../../../../shared/inbox/rules/contract.ts";
import { api } from "../../../client/client.ts";
import { hasMachines, machineInWords, type Where } from "../../../client/machines.ts";
import { createQueryOfAll } from "../../../client/query.ts";
import { live, member } from "../../../client/store.ts";
import { Button } from "../../../ui/button.tsx";
import { Deleted } from "../../../ui/deleted.tsx";
import { Badge, ErrorNotice, Notice } from "../../../ui/notice.tsx";
import { Empty, Loading, Page, Section } from "../../../ui/page.tsx";
import { Visible } from "../../../ui/visible.tsx";
import { AwayMachines } from "../../machines/tag.tsx";
import { RuleEditor } from "./editor.tsx";
import { EFFECT_ORDER, EFFECTS } from "./effects.ts";
import Lapses from "./lapses.tsx";
import { NotCovered } from "./not-covered.tsx";

const BLANK: RuleDraft = { effect: "allow", tool: "Bash", pattern: "", project: null };

const EXAMPLES: RuleDraft[] = [
  { ...BLANK, effect: "deny", pattern: "rm -rf" },
  { ...BLANK, effect: "deny", tool: "Read", pattern: ".env" },
  { ...BLANK, effect: "ask", pattern: "git push origin main" },
  { ...BLANK, pattern: "git status" },
];

function RuleRows<R extends RuleDraft & Partial<Rule>>(props: {
  rules: R[];
  onPick?(rule: R): void;
}): JSX.Element {
  return (
    <ul class="panel rules">
      <For each={props.rules}>
        {(rule) => (
          <li>
            <button type="button" class="row" disabled={!props.onPick} onClick={() => props.onPick?.(rule)}>
              <span>
                <span class="literal">
                  <Visible text={rule.pattern || rule.tool} />
                </span>
                <small>
                  {rule.pattern ? rule.tool : "Every use"}
                  {rule.notCovered && " · some calls not covered"}
                </small>
              </span>
              <Badge tone={EFFECTS[rule.effect].tone}>{EFFECTS[rule.effect].name}</Badge>
            </button>
          </li>
        )}
      </For>
    </ul>
  );
}

/** A rule, and the machine that keeps it. */
interface Kept {
  rule: RuleDraft;
  machine: Where;
}

const inOrder = (rules: Rule[]): Rule[] =>
  EFFECT_ORDER.flatMap((effect) => rules.filter((rule) => rule.effect === effect));

function heading(machine: Where, project: string): string {
  if (!hasMachines()) return project || "All projects";
  if (project) return `${project} on ${machineInWords(machine)}`;
  return machine ? `All projects on ${machineInWords(machine)} only` : "All projects, on every machine";
}

/** The machines on which the rules for all projects may still be as they were. */
function Behind(): JSX.Element {
  return (
    <Show when={live.rulesBehind.length}>
      <div role="status">
        <Notice tone="waiting" icon={<ShieldExclamationPoint />}>
          <strong>
            Not yet confirmed on {live.rulesBehind.map(({ id }) => machineInWords(id)).join(", ")}
          </strong>
          <p>
            The rules for all projects may still be as they were there. The change is sent as soon as it can
            be.
          </p>
        </Notice>
      </div>
    </Show>
  );
}

export default function RulesPage(): JSX.Element {
  const list = createQueryOfAll((machine) => api("GET /api/rules", { machine }));
  const own = (): RuleList | undefined => list.of(null)?.value();
  const [editing, setEditing] = createSignal<Kept>();
  const sections = () =>
    list.replies().flatMap(({ machine, value: { rules } }) =>
      [...new Set(rules.map(({ project }) => project ?? ""))].sort().map((project) => ({
        machine,
        title: heading(machine, project),
        rules: inOrder(rules.filter((rule) => (rule.project ?? "") === project)),
      })),
    );
  const gaps = (): string | undefined =>
    list
      .replies()
      .flatMap(({ value: { rules, fromHome = [] } }) => [...rules, ...fromHome])
      .find(({ notCovered }) => notCovered)?.notCovered;
  const [deleted, setDeleted] = createSignal<Kept[]>([]);
  const show = (machine: Where, changed: RuleList): void => list.of(machine)?.set(changed);
  async function restore(gone: Kept): Promise<void> {
    show(gone.machine, await api("POST /api/rules", { machine: gone.machine, body: gone.rule }));
    setDeleted(deleted().filter((other) => other !== gone));
  }
  const start = (rule: RuleDraft): void => void setEditing({ rule, machine: null });
  const add = (
    <Button variant="primary" onClick={() => start(BLANK)}>
      <Plus /> New rule
    </Button>
  );
  return (
    <Page title="Rules" back={{ href: "/settings", label: "settings" }} actions={own() && add}>
      <ErrorNotice message={list.error()} />
      <For each={deleted()}>
        {(gone) => <Deleted name={gone.rule.pattern || gone.rule.tool} onUndo={() => restore(gone)} />}
      </For>
      <Show when={live.lapses.length}>
        <Lapses lapses={live.lapses} />
      </Show>
      <Behind />
      <NotCovered text={gaps()} />
      <Show when={own()} fallback={list.error() ? null : <Loading />}>
        <Show when={own()?.fromHome?.length}>
          <Section title={`All projects, as set on ${member("thisMachine", "this")?.home?.name}`}>
            <RuleRows rules={inOrder(own()?.fromHome ?? [])} />
          </Section>
        </Show>
        <For
          each={sections()}
          fallback={
            <Show when={!own()?.fromHome?.length}>
              <Empty icon={<ShieldCheck />} title="No rules yet">
                <p>The agent’s own mode decides what comes to you.</p>
              </Empty>
              <Section title="Start from an example">
                <RuleRows rules={EXAMPLES} onPick={start} />
              </Section>
            </Show>
          }
        >
          {({ machine, title, rules }) => (
            <Section title={title}>
              <RuleRows rules={rules} onPick={(rule) => setEditing({ rule, machine })} />
            </Section>
          )}
        </For>
        <AwayMachines>so its projects’ rules may be missing here. They still hold there</AwayMachines>
        <small>
          Deny wins, then ask. {gaps() ? "What" : "Both hold in every mode, and what"} only may break a deny
          comes to you. An allow answers what the agent would have asked, and must cover every part of a
          command.
        </small>
      </Show>
      <Show keyed when={editing()}>
        {({ rule, machine }) => (
          <RuleEditor
            rule={rule}
            machine={machine}
            onChanged={show}
            onDeleted={(gone) => setDeleted([...deleted(), { rule: gone, machine }])}
            onClose={() => setEditing()}
          />
        )}
      </Show>
    </Page>
  );
}
