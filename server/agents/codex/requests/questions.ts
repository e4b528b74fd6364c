import { z } from "zod";
import { title } from "../threads/titles.ts";
import { type Ask, leftToTerminal } from "./ask.ts";

const Question = z.object({
  id: z.string(),
  header: z.string(),
  question: z.string(),
  isSecret: z.boolean().default(false),
  options: z.array(z.object({ label: z.string(), description: z.string() })).nullish(),
});

const Params = z.object({ questions: z.tuple([Question], Question) });

export function askQuestions(params: unknown): Ask {
  const asked = Params.parse(params).questions;
  // An answer from here is kept in the history.
  const secret = asked.find(({ isSecret }) => isSecret);
  if (secret) return leftToTerminal(`Codex asks for a secret, which is typed only there: ${secret.question}`);
  const questions = asked.map(({ header, question, options }) => ({
    header,
    question,
    multiple: false,
    options: options ?? [],
  }));
  return {
    card: { kind: "question", title: title(asked[0].question), detail: { questions } },
    acts: [],
    resultFor({ decision, answers = [] }) {
      const given = asked.map(({ id }, at) => {
        const { picked = [], text } = answers[at] ?? {};
        return [id, { answers: text ? [...picked, text] : picked }];
      });
      return { answers: decision === "deny" ? {} : Object.fromEntries(given) };
    },
  };
}
