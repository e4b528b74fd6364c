import which from "which";

/** The programs that the tests run: the names that each goes by, and its package. macOS has those with no `brew`. */
export const TOOLS = {
  tmux: { names: ["tmux"], apt: "tmux", brew: "tmux" },
  curl: { names: ["curl"], apt: "curl", brew: "curl" },
  git: { names: ["git"], apt: "git", brew: "git" },
  gh: { names: ["gh"], apt: "gh", brew: "gh" },
  openssl: { names: ["openssl"], apt: "openssl", brew: "openssl" },
  lsof: { names: ["lsof"], apt: "lsof" },
  ssh: { names: ["ssh"], apt: "openssh-client" },
  sshd: { names: ["sshd", "/usr/sbin/sshd"], apt: "openssh-server" },
  ps: { names: ["ps"], apt: "procps" },
  webkit: { names: ["WebKitWebDriver", "safaridriver"], apt: "webkit2gtk-driver" },
  ...(process.platform === "linux" && {
    // WebKitGTK needs a display and a session bus.
    xvfb: { names: ["xvfb-run"], apt: "xvfb" },
    xauth: { names: ["xauth"], apt: "xauth" },
    dbus: { names: ["dbus-run-session"], apt: "dbus" },
    // Claude Code's sandbox needs these two.
    bwrap: { names: ["bwrap"], apt: "bubblewrap" },
    socat: { names: ["socat"], apt: "socat" },
  }),
  vim: { names: ["vim"], apt: "vim", brew: "vim" },
  zsh: { names: ["zsh"], apt: "zsh" },
  fish: { names: ["fish"], apt: "fish", brew: "fish" },
  python3: { names: ["python3"], apt: "python3", brew: "python" },
  radicale: { names: ["radicale"], apt: "radicale", brew: "radicale" },
  chromium: {
    names: [
      "chromium",
      "chromium-browser",
      "google-chrome",
      "/Applications/Chromium.app/Contents/MacOS/Chromium",
      "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    ],
    apt: "chromium",
    brew: "google-chrome",
  },
};

/** The path of one of `TOOLS`, or undefined. */
export function findTool(tool) {
  return TOOLS[tool].names.map((name) => which.sync(name, { nothrow: true })).find(Boolean);
}
