import { join } from "node:path";
import { MANUAL, startClaude } from "../support/claude.ts";
import { bash, type Step, tool } from "../support/model.ts";
import type { Sandbox } from "../support/sandbox.ts";

const TOTAL =
  "export function total(items) {\n  return items.reduce((sum, item) => sum + item.price, 0);\n}\n";

const choice = (label: string, description: string) => ({ label, description });

function scripts(home: string): Record<string, [prompt: string, ...steps: Step[]]> {
  const cart = join(home, "storefront/cart.js");
  return {
    api: [
      "Tag the 2.4 release",
      {
        text: "The changelog is up to date, so I will tag it.",
        ...bash('git tag -a v2.4.0 -m "Release 2.4.0"', { description: "Tag the release" }),
      },
      { text: "That is the release dealt with." },
    ],
    storefront: [
      "Count quantities in the cart total",
      tool("Read", { file_path: cart }),
      {
        text: "The total adds each price once, whatever the quantity.",
        ...tool("Edit", {
          file_path: cart,
          old_string: "sum + item.price",
          new_string: "sum + item.price * item.quantity",
        }),
      },
    ],
    billing: [
      "Store invoices somewhere durable",
      tool("AskUserQuestion", {
        questions: [
          {
            question: "Which database should hold the invoices?",
            header: "Database",
            multiSelect: false,
            options: [
              choice("Postgres", "Already runs in production"),
              choice("SQLite", "One file, nothing to operate"),
            ],
          },
        ],
      }),
    ],
    search: [
      "Rebuild the search index",
      bash("sleep 590", { description: "Rebuild the index", timeout: 600_000 }),
    ],
    docs: [
      "Check the install guide",
      { text: "The guide is **up to date**: both commands work as written." },
    ],
    mobile: ["Upgrade the navigation library", { status: 429 }],
  };
}

/** Starts real Claude Codes in small git repos, and leaves each in another state. */
export async function setScene(sandbox: Sandbox): Promise<void> {
  const scenes = Object.entries(scripts(sandbox.home)).map(([name, script]) => ({
    cwd: sandbox.folder(name),
    script,
  }));
  sandbox.write(join(sandbox.home, ".gitconfig"), "[user]\nname = Demo\nemail = demo@example.com\n");
  sandbox.write(join(sandbox.home, "storefront/cart.js"), TOTAL);
  for (const {
    cwd,
    script: [prompt, ...steps],
  } of scenes) {
    for (const args of [
      ["init", "-b", "main"],
      ["add", "."],
      ["commit", "--allow-empty", "-m", "Start"],
    ]) {
      await sandbox.run("git", args, { cwd });
    }
    sandbox.model.script(prompt, ...steps);
    const args = [...MANUAL, "--allowedTools", "Bash(sleep *)"];
    await (await startClaude(sandbox, { cwd, args, env: ["CLAUDE_CODE_MAX_RETRIES=0"] })).prompt(prompt);
  }
}
