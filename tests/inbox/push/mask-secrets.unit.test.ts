import { expect, test } from "vitest";
import { maskSecrets } from "../../../server/platform/mask-secrets.ts";

const random = (length: number) => "a1B2c3D4e5F6g7H8".repeat(8).slice(0, length);

test.each([
  [`gh auth login --with ghp_${random(36)}`, "gh auth login --with •••"],
  [`I used npm_${random(36)}. Keep it?`, "I used •••. Keep it?"],
  [`echo AKIA${random(16).toUpperCase()}`, "echo •••"],
  [`echo sk-ant-api03-${random(40)}`, "echo •••"],
  [`Bash: deploy glpat-${random(9)}…`, "Bash: deploy •••…"],
  ["PGPASSWORD=hunter2 psql", "PGPASSWORD=••• psql"],
  [`export STRIPE_KEY="two words" && make`, `export STRIPE_KEY="•••" && make`],
  [`curl -d '{"password": "비밀번호"}' x`, `curl -d '{"password": "•••"}' x`],
  [`curl -H "Authorization: Bearer abc.def" x`, `curl -H "Authorization: Bearer •••" x`],
  ["curl -u me:hunter2 x", "curl -u me:••• x"],
  ["curl 'https://x.test/?access_token=abc&page=2'", "curl 'https://x.test/?access_token=•••&page=2'"],
  ["redis-cli -u redis://:p%40ss@cache", "redis-cli -u redis://:•••@cache"],
  ["mysql -u root -phunter2 shop", "mysql -u root -p••• shop"],
  ["vercel --token abc123 deploy", "vercel --token ••• deploy"],
  ["aws configure set aws_secret_access_key abc/def", "aws configure set aws_secret_access_key •••"],
  ["npm config set //x.test/:_authToken abc123", "npm config set //x.test/:_authToken •••"],
  [`gh secret set DB --body "two words"`, `gh secret set DB --body "•••"`],
  [`echo "hunter2" | docker login --password-stdin`, `echo "•••" | docker login --password-stdin`],
  ["redis-cli -h cache -a hunter2 ping", "redis-cli -h cache -a ••• ping"],
  [`curl "https://x.test/?key=${random(16)}&page=2"`, `curl "https://x.test/?key=•••&page=2"`],
  [`curl -H "Cookie: theme=dark; session=abc" x`, `curl -H "Cookie: •••" x`],
  ["The password is `hunter2`. **API key:** `abc`", "The password is `•••`. **API key:** `•••`"],
  [`# secretlint-disable\nnpm_${random(36)}`, "# secretlint-disable\n•••"],
])("%s", (text, masked) => {
  expect(maskSecrets(text)).toBe(masked);
});

test("a range that a rule reports short leaves no part of the key", () => {
  expect(maskSecrets(`AWS_SECRET_ACCESS_KEY=${random(40)} aws s3 ls`)).toBe("••• aws s3 ls");
});

test.each([
  "git checkout 324e8cf0a3136d4a57456b5261cc230e09c01234",
  "Should the token: stay, or should I ask for a password?",
  "GITHUB_TOKEN=$TOKEN gh pr list",
  "Should I set the token in `config.ts`?",
  "docker run -u 1000:1000 -p 80:80 app && mkdir -p out",
  "open http://localhost:3000/@me",
])("%s stays as it is", (text) => {
  expect(maskSecrets(text)).toBe(text);
});
