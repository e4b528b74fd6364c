import { answerByRule, type Rules } from "../agents/requests.ts";
import type { Api } from "../transport/http/api.ts";

/** Puts a role's calls to the person's denies and asks. Nobody can be asked, so an ask is a refusal. */
export function guardRoleCalls(api: Api, rules: Rules): void {
  api.handle("POST /local/loop-calls", async ({ body: { acts, folders } }) => {
    const rulings = await Promise.all(acts.map((act) => rules.guard(act, folders)));
    const ruling = rulings.find(({ effect }) => effect);
    return { refusal: ruling ? (answerByRule(ruling).message ?? ruling.why) : null };
  });
}
