import "./rules.css";
import Plus from "lucide-solid/icons/plus";
import ShieldCheck from "lucide-solid/icons/shield-check";
import { createSignal, For, type JSX, Show } from "solid-js";
import type { Rule, RuleDraft } from "../../../../shared/inbox/rules/contract.ts";
import { api } from "../../../client/client.ts";
import { createQuery } from "../../../client/query.ts";
import { live } from "../../../client/store.ts";
import { Button } from "../../../ui/button.tsx";
import { Deleted } from "../../../ui/deleted.tsx";
import { Badge, ErrorNotice } from "../../../ui/notice.tsx";
import { Empty, Loading, Page, Section } from "../../../ui/page.tsx";
import { Visible } from "../../../ui/visible.tsx";
import { RuleEditor } from "./editor.tsx";
import { EFFECT_ORDER, EFFECTS } from "./effects.ts";
import Lapses from "./lapses.tsx";

const BLANK: RuleDraft = { effect: "allow", tool: "Bash", pattern: "", project: null };

const EXAMPLES: RuleDraft[] = [
  { ...BLANK, effect: "deny", pattern: "rm -rf" },
  { ...BLANK, effect: "deny", tool: "Read", pattern: ".env" },
  { ...BLANK, effect: "ask", pattern: "git push origin main" },
  { ...BLANK, pattern: "git status" },
];

function RuleRows<R extends RuleDraft>(props: { rules: R[]; onPick(rule: R): void }): JSX.Element {
  return (
    <ul class="panel rules">
      <For each={props.rules}>
        {(rule) => (
          <li>
            <button type="button" class="row" onClick={() => props.onPick(rule)}>
              <span>
                <span class="literal">
                  <Visible text={rule.pattern || rule.tool} />
                </span>
                <small>{rule.pattern ? rule.tool : "Every use"}</small>
              </span>
              <Badge tone={EFFECTS[rule.effect].tone}>{EFFECTS[rule.effect].name}</Badge>
            </button>
          </li>
        )}
      </For>
    </ul>
  );
}

export default function RulesPage(): JSX.Element {
  const list = createQuery(() => api("GET /api/rules"));
  const [editing, setEditing] = createSignal<RuleDraft | Rule>();
  const rules = (): Rule[] => list.value()?.rules ?? [];
  const projects = (): string[] => [...new Set(rules().map(({ project }) => project ?? ""))].sort();
  const rulesOf = (project: string): Rule[] =>
    EFFECT_ORDER.flatMap((effect) =>
      rules().filter((rule) => rule.effect === effect && (rule.project ?? "") === project),
    );
  const [deleted, setDeleted] = createSignal<RuleDraft[]>([]);
  async function restore(rule: RuleDraft): Promise<void> {
    list.set(await api("POST /api/rules", { body: rule }));
    setDeleted(deleted().filter((other) => other !== rule));
  }
  const add = (
    <Button variant="primary" onClick={() => setEditing(BLANK)}>
      <Plus /> New rule
    </Button>
  );
  return (
    <Page title="Rules" back={{ href: "/settings", label: "settings" }} actions={list.value() && add}>
      <ErrorNotice message={list.error()} />
      <For each={deleted()}>
        {(rule) => <Deleted name={rule.pattern || rule.tool} onUndo={() => restore(rule)} />}
      </For>
      <Show when={live.lapses.length}>
        <Lapses lapses={live.lapses} />
      </Show>
      <Show when={list.value()} fallback={list.error() ? null : <Loading />}>
        <For
          each={projects()}
          fallback={
            <>
              <Empty icon={<ShieldCheck />} title="No rules yet">
                <p>The agent’s own mode decides what comes to you.</p>
              </Empty>
              <Section title="Start from an example">
                <RuleRows rules={EXAMPLES} onPick={setEditing} />
              </Section>
            </>
          }
        >
          {(project) => (
            <Section title={project || "All projects"}>
              <RuleRows rules={rulesOf(project)} onPick={setEditing} />
            </Section>
          )}
        </For>
        <small>
          Deny wins, then ask. Both hold in every mode, and what only may break a deny comes to you. An allow
          answers what the agent would have asked, and must cover every part of a command.
        </small>
      </Show>
      <Show keyed when={editing()}>
        {(rule) => (
          <RuleEditor
            rule={rule}
            onChanged={list.set}
            onDeleted={(gone) => setDeleted([...deleted(), gone])}
            onClose={() => setEditing()}
          />
        )}
      </Show>
    </Page>
  );
}
