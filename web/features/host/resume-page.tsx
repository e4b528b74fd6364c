import { useNavigate } from "@solidjs/router";
import CircleCheck from "lucide-solid/icons/circle-check";
import { createSignal, type JSX, Show } from "solid-js";
import { may } from "../../client/device.ts";
import { Button } from "../../ui/button.tsx";
import { Empty, Page } from "../../ui/page.tsx";
import { ResumeDialog } from "../sessions/conversation/resume.tsx";
import { ResumeOffer } from "./resume-offer.tsx";

/** Where the push after a reboot leads. */
export default function ResumePage(): JSX.Element {
  const navigate = useNavigate();
  const [choosing, setChoosing] = createSignal(false);
  return (
    <Page title="Resume" back={{ href: "/sessions", label: "Sessions" }}>
      <ResumeOffer
        none={
          <Empty icon={<CircleCheck />} title="Nothing is left to resume">
            <Show when={may("full")}>
              <Button onClick={() => setChoosing(true)}>Choose an earlier conversation</Button>
            </Show>
          </Empty>
        }
      />
      <Show when={choosing()}>
        <ResumeDialog
          onResumed={({ id }) => navigate(`/sessions/${id}`)}
          onClose={() => setChoosing(false)}
        />
      </Show>
    </Page>
  );
}
