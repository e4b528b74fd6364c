import { expect, onTestFinished, test } from "vitest";
import { Pty } from "../../server/tmux/pty.ts";

test("input that waits for a busy program arrives whole and in order", async () => {
  const script = "stty raw -echo; printf .; sleep 0.3; exec cat";
  const pty = await Pty.spawn("sh", ["-c", script], { columns: 80, rows: 24 });
  onTestFinished(() => pty.hangUp());
  let [sent, echoed] = [".", ""];
  pty.onOutput((output) => {
    echoed += output.toString();
  });
  await expect.poll(() => echoed).toBe(sent);
  for (let count = 0; pty.backlog < 1000; count++) {
    const input = Buffer.alloc(100, `${count} `);
    pty.write(input);
    sent += input.toString();
  }
  await expect.poll(() => echoed.length).toBe(sent.length);
  expect(echoed === sent).toBe(true);
});
