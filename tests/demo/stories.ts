import { join } from "node:path";
import { bash, type Step, tool } from "../support/model.ts";

export interface Story {
  /** Claude Code, unless it is named. */
  agent?: "codex";
  branch: string;
  /** Committed before the session starts. */
  files?: Record<string, string>;
  prompt: string;
  steps(cwd: string): Step[];
}

const CART = `import { round } from "./money.js";

export function total(items) {
  return items.reduce((sum, item) => sum + item.price, 0);
}

export function shipping(items) {
  return total(items) >= 50 ? 0 : round(4.9);
}
`;

const CART_TEST = `import assert from "node:assert";
import { test } from "node:test";
import { total } from "./cart.js";

test("counts each item by its quantity", () => {
  assert.equal(total([{ price: 4, quantity: 3 }]), 12);
});
`;

const CART_REPLY = `The total now multiplies each price by its **quantity**, and a test covers it.

Free shipping starts at a total of 50, so more carts will now get it. Should I raise that limit, or leave it?`;

const choice = (label: string, description: string) => ({ label, description });

/** A list whose first `done` steps are complete, and whose next one is under way. */
function todos(done: number, ...steps: string[]): Step {
  const statusAt = (at: number) => (at < done ? "completed" : at === done ? "in_progress" : "pending");
  return tool("TodoWrite", {
    todos: steps.map((content, at) => ({ content, activeForm: content, status: statusAt(at) })),
  });
}

const runsOn = (command: string) => bash(command, { timeout: 600_000 });
const slowScript = (name: string) => ({ Makefile: `${name}:\n\t@sleep 590\n` });

/** What each session of the demo does, by the name of its folder. */
export const STORIES: Record<string, Story> = {
  storefront: {
    branch: "fix/cart-total",
    files: { "cart.js": CART },
    prompt: "Count quantities in the cart total",
    steps: (cwd) => [
      tool("Read", { file_path: join(cwd, "cart.js") }),
      {
        text: "The total adds each price once, whatever the quantity.",
        ...tool("Edit", {
          file_path: join(cwd, "cart.js"),
          old_string: "sum + item.price",
          new_string: "sum + item.price * item.quantity",
        }),
      },
      tool("Write", { file_path: join(cwd, "cart.test.js"), content: CART_TEST }),
      { text: CART_REPLY },
    ],
  },
  api: {
    branch: "release/2.4",
    prompt: "Tag the 2.4 release",
    steps: () => [
      todos(2, "Run the tests", "Update the changelog", "Tag the release", "Draft the notes"),
      {
        text: "The changelog is up to date, so I will tag it.",
        ...bash("git tag -a v2.4.0 -m Release", { description: "Mark this commit as 2.4.0" }),
      },
      { text: "That is the release dealt with." },
    ],
  },
  billing: {
    branch: "invoices",
    prompt: "Store invoices somewhere durable",
    steps: () => [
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
  },
  search: {
    branch: "main",
    files: slowScript("reindex"),
    prompt: "Rebuild the search index",
    steps: () => [
      todos(
        3,
        "Export the catalogue",
        "Add synonyms",
        "Drop the old index",
        "Index the products",
        "Compare results",
      ),
      runsOn("make reindex"),
    ],
  },
  checkout: {
    branch: "wallet-pay",
    files: slowScript("e2e"),
    prompt: "Add wallet payments",
    steps: () => [todos(1, "Add the button", "Run the browser tests", "Write it up"), runsOn("make e2e")],
  },
  docs: {
    branch: "main",
    prompt: "Check the install guide",
    steps: () => [{ text: "The guide is **up to date**: both commands work as written." }],
  },
  mobile: {
    branch: "navigation-7",
    prompt: "Upgrade the navigation library",
    steps: () => [{ status: 429 }],
  },
  emails: {
    agent: "codex",
    branch: "plain-receipts",
    files: { "receipt.txt": "Dear customer,\n\nYour order has been received.\n" },
    prompt: "Make the receipt friendlier",
    steps: () => [
      {
        text: "I will greet people by name, and say what happens next.",
        ...tool("Edit", {
          file_path: "receipt.txt",
          old_string: "Dear customer,\n\nYour order has been received.",
          new_string: "Hi {name},\n\nThanks for your order. We will write again when it ships.",
        }),
      },
      bash("git commit -am 'Make the receipt friendlier'", { description: "May I commit the new text?" }),
      { text: "That is the receipt dealt with." },
    ],
  },
};
