import { useNavigate, useParams } from "@solidjs/router";
import type { JSX } from "solid-js";
import { member } from "../../client/store.ts";
import { Page } from "../../ui/page.tsx";
import { MachineTag } from "../machines/tag.tsx";
import { REPO_TABS, RepoPanel } from "./panel.tsx";

export default function RepoPage(): JSX.Element {
  const params = useParams<{ id: string; tab?: string }>();
  const navigate = useNavigate();
  return (
    <div class="repo-page">
      <Page
        wide
        actions={<MachineTag of={params.id} />}
        title={<div class="truncate">{member("sessions", params.id)?.title ?? "Repository"}</div>}
        back={{ href: `/sessions/${params.id}`, label: "the session" }}
      >
        <RepoPanel
          sessionId={params.id}
          tab={REPO_TABS.find((tab) => tab === params.tab) ?? "changes"}
          onTab={(tab) => navigate(`/sessions/${params.id}/repo/${tab}`, { replace: true })}
        />
      </Page>
    </div>
  );
}
