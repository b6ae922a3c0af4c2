import { expect, test } from "vitest";
import { API_KEY, OPENAI, serveModel } from "../support/model-server.js";
import { built, exits } from "../support/project.js";
import { cli, everythingIn, gate, r1 } from "../support/runs.js";

const MARKER = "m4rk3r";
const SECRET = `${MARKER}"/%]\n${MARKER}`;

test("a secret stays out of the script, the runs folder, progress and reports, wherever it travels", async () => {
  const p = await built(
    "secrets: [PASSPHRASE]\ninputs:\n  given: string",
    `${cli("print", 'printf %s "$PASSPHRASE"; printf %s "$PASSPHRASE" >&2')}
${cli("large", 'seq 1 9000; printf %s "$PASSPHRASE"')}
step shape type=transform {
  input: steps.print.stdout
  expr: "({ list: [input], byKey: { [input]: 1 }, json: JSON.stringify(input), url: encodeURIComponent(input) })"
}
${cli("items", "printf %s {{ item }} >&2; exit 1", "retry=1 allow_failure=true", "each: steps.shape.list", "key: item")}
${cli("file", "test -s {{ steps.print.result_path }}")}
step ask type=human_input { prompt: "Use {{ secrets.PASSPHRASE }}?" }
${cli("use", "printf %s {{ steps.print.stdout }}{{ inputs.given }}{{ steps.ask.answer }} > used")}
step stop type=fail {
  message: "Bad: {{ secrets.PASSPHRASE }}"
  data: steps.shape
}`,
  );
  p.env.PASSPHRASE = SECRET;
  const results = [
    exits(3, await r1(p, "--verbose", "--json", "--given", SECRET)),
    exits(2, await r1(p, "--answer", `${MARKER.toUpperCase()}=${SECRET}`)),
    exits(1, await r1(p, "--verbose", "--json", "--answer", `ask=${SECRET}`)),
    await p.wfc("runs", "--json"),
  ];
  expect(p.read("used")).toBe(SECRET.repeat(3));
  const seen = [p.read("skill.mjs"), everythingIn(p, ".wfc"), ...results.map(({ stdout, stderr }) => stdout + stderr)];
  expect(
    seen
      .join("\n")
      .split("\n")
      .filter((line) => line.includes(MARKER)),
  ).toEqual([]);
});

test("a resume gets a secret's current value, repeats nothing for it, and is refused without it", async () => {
  const fetch = cli("fetch", 'printf %s "$DEPLOY_TOKEN"');
  const use = (id: string) => cli(id, `echo ${id} {{ steps.fetch.stdout }} >> log`, "cache=false");
  const p = await built("", fetch + use("before") + gate() + use("after"));
  p.env.DEPLOY_TOKEN = "first-token";
  exits(3, await r1(p));
  delete p.env.DEPLOY_TOKEN;
  expect(exits(2, await r1(p, "--answer", "gate=y")).stderr).toContain("DEPLOY_TOKEN");
  p.env.DEPLOY_TOKEN = "second-token";
  exits(0, await r1(p, "--answer", "gate=y"));
  expect(p.lines("log")).toEqual(["before first-token", "after second-token"]);
});

test("a key that the provider quotes in an error goes no further", async () => {
  const p = await built(OPENAI, 'step ask type=llm {\n  prompt: "Hi"\n  schema: { n: number }\n}');
  await serveModel(p, () => ({ $status: 401, message: `Incorrect key: ${API_KEY}` }));
  const { stdout, stderr } = exits(1, await r1(p, "--json"));
  expect(stderr).toContain("Incorrect key: <secret OPENAI_API_KEY>");
  expect(stdout + stderr + everythingIn(p, ".wfc")).not.toContain(API_KEY);
});

test("a declared secret that the provider quotes in an error goes no further", async () => {
  const ask = 'step ask type=llm {\n  prompt: "Is {{ secrets.PASSPHRASE }} strong?"\n  schema: { n: number }\n}';
  const p = await built(`${OPENAI}\nsecrets: [PASSPHRASE]`, ask);
  p.env.PASSPHRASE = SECRET;
  await serveModel(p, (text) => ({ $status: 400, message: `Refused: ${text}` }));
  const { stdout, stderr } = exits(1, await r1(p, "--json"));
  expect(stderr).toContain("<secret PASSPHRASE>");
  expect(stdout + stderr + everythingIn(p, ".wfc")).not.toContain(MARKER);

  const requests = await serveModel(p, () => ({ n: 1 }));
  exits(0, await r1(p));
  expect(requests[0].text).toContain(SECRET);
});

test("a secret in base64 is kept out wherever it begins, and comes back", async () => {
  const token = "s3cr3t-0123456789-abcdef!";
  const texts = ["", "a:", "ab:", "abc:"].flatMap((user) => [user + token, `${user + token}:x`]);
  const encoded = texts.map((text) => Buffer.from(text).toString("base64")).join("\n");
  const steps = cli("read", "cat in") + gate() + cli("use", "printf %s {{ steps.read.stdout }} > out");
  const p = await built("", steps, { in: encoded });
  p.env.API_TOKEN = token;
  exits(3, await r1(p));
  const kept = everythingIn(p, ".wfc");
  for (const line of encoded.split("\n")) expect(kept).not.toContain(line.slice(12, 24));
  exits(0, await r1(p, "--answer", "gate=y"));
  expect(p.read("out")).toBe(encoded);
});
