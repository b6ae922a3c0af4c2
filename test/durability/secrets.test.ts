import { expect, test } from "vitest";
import { Secrets } from "../../runtime-lib/secrets.js";
import { API_KEY, OPENAI, serveModel } from "../support/model-server.js";
import { built, exits, outputsOf } from "../support/project.js";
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

test("a secret in base64 is kept out however that is wrapped, and comes back", async () => {
  const token = Array.from({ length: 30 }, (_, index) => `k${index}x`).join("");
  const encode = (value: string, before: string, width: number, gap: string) =>
    btoa(before + value).replace(RegExp(`.{${width}}(?!$)`, "g"), `$&${gap}`);
  const everyWay = (value: string) =>
    [
      encode(value, "", 76, "\n"),
      encode(value, "a:", 64, "\r\n"),
      encode(value, "x".repeat(52), 76, "\n    "),
      JSON.stringify({ content: encode(value, `${value}\n`, 60, "\n") }),
    ].join("\n;\n");
  const steps = cli("read", "cat in") + gate() + cli("use", "printf %s {{ steps.read.stdout }} > out");
  const p = await built("", steps, { in: everyWay(token) });
  p.env.API_TOKEN = token;
  exits(3, await r1(p));
  const kept = everythingIn(p, ".wfc");
  for (const offset of [0, 1, 2]) {
    const parts = btoa(token.slice(offset)).match(/.{8}/g);
    expect(parts.filter((part) => kept.includes(part))).toEqual([]);
  }
  p.env.API_TOKEN = token.toUpperCase();
  exits(0, await r1(p, "--answer", "gate=y"));
  const decoded = (text: string) => atob(text.split(";")[0]);
  expect(decoded(p.read("out"))).toBe(p.env.API_TOKEN);
  p.env.API_TOKEN = token;
  exits(0, await r1(p, "--rerun", "use"));
  expect(p.read("out")).toBe(everyWay(token));
});

test("wrapped base64 is searched after megabytes of blanks too", () => {
  const token = "k".repeat(90);
  const blanks = " ".repeat(10_000_000);
  const shown = new Secrets(["TOKEN"], { TOKEN: token }).redact(blanks + btoa(token).replace(/.{76}/, "$&\n"));
  expect(shown.slice(blanks.length)).toBe("<secret TOKEN>\n<secret TOKEN>");
});

test.each(["73914682", "0073914682", "73914682739146827391"])(
  "the secret %s is kept out as a number, and comes back as one",
  async (pin) => {
    const p = await built(
      "secrets: [PIN]",
      `${cli("parsed", `echo '{"pin":' "$PIN}" | sed 's/ 00/ /'`, "parse=json")}
step cast type=transform {\n  input: "{{ secrets.PIN }}"\n  expr: "Number(input)"\n}
${cli("file", 'echo {{ steps.cast.result_path }} "is {{ steps.cast }}"')}
${gate()}
step stop type=fail {\n  message: "No."\n  data: { pin: steps.cast }\n  skip_if: steps.gate.answer == "y"\n}
output { cast: steps.cast }`,
    );
    p.env.PIN = pin;
    const run = (id: string, answer: string) => p.run("--run-id", id, "--json", "--answer", `gate=${answer}`);
    const failed = exits(1, await run("failed", "n"));
    exits(3, await r1(p));
    const shown = exits(0, await p.wfc("inspect-run", "r1", "--step", "cast", "--format", "json"));
    expect(failed.stdout + shown.stdout + everythingIn(p, ".wfc")).not.toContain("73914682");
    p.env.PIN = "55556666";
    expect(outputsOf(await run("r1", "y")).outputs).toEqual({ cast: 55556666 });
  },
);

test("a secret that was trimmed is kept out of JSON, as is one in JSON within JSON", async () => {
  const steps = `${cli("trimmed", 'echo "$API_TOKEN"', "parse=text")}
step json type=transform {\n  input: "{{ env.API_TOKEN }}"\n  expr: "JSON.stringify(input)"\n}
step both type=transform {\n  input: [steps.trimmed, steps.json]\n  expr: input\n}
${cli("use", "cat", "", 'stdin: "= {{ steps.both }}"')}`;
  const p = await built("", steps);
  p.env.API_TOKEN = `${SECRET}\n`;
  exits(0, await r1(p));
  expect(everythingIn(p, ".wfc")).not.toContain(MARKER);
});

test("a small number is not taken for a secret", async () => {
  const p = await built(
    "secrets: [LEVEL]",
    `${cli("count", "echo 3", "parse=json")}${gate()}output { n: steps.count }`,
  );
  p.env.LEVEL = "3";
  exits(3, await r1(p));
  p.env.LEVEL = "4";
  expect(outputsOf(await r1(p, "--answer", "gate=y"))).toEqual({ n: 3 });
});
