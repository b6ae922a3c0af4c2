import { expect, test } from "vitest";
import { webAddress } from "../../runtime-lib/services/url.js";
import { compiled } from "../support/compile.js";
import { exits } from "../support/project.js";
import { inTurn, standIn } from "./stand-in.js";

/** `{}` stands for a placeholder. */
const fill = (template: string, values: string[]) =>
  webAddress(Object.assign(template.split("{}"), { raw: [] }), ...values);

test.each([
  ["{}/items/{}", ["http://h:1/v1", "../a?b#c"], "http://h:1/v1/items/..%2Fa%3Fb%23c"],
  ["{}{}", ["http://h/v1", "/items?page=2"], "http://h/v1/items?page=2"],
  ["{}&q={}", ["http://h/?a=1", "b&c"], "http://h/?a=1&q=b%26c"],
  ["{}items/{}", ["http://h/", "%2e%2e"], "http://h/items/%252e%252e"],
  ["http://h/repos/{}/pulls", ["acme/shop"], "http://h/repos/acme/shop/pulls"],
  ["http://h/{}/{}", ["..\\a", ".\t."], "http://h/..%5Ca/.%09."],
  ["http://h/?q={}#{}", ["a/b+c=d", "e f"], "http://h/?q=a%2Fb%2Bc%3Dd#e%20f"],
  ["http://h:{}/{}?q={}", ["1\n", "a/b\n", "c\r\n"], "http://h:1/a/b?q=c"],
  ["{}://{}/a", ["http", "h:1"], "http://h:1/a"],
  ["http://h:{}{}", ["1", "/a?b"], "http://h:1/a?b"],
  ["http://{}.example.com/", ["other.test/#"], "http://other.test%2F%23.example.com/"],
  ["http://{}:{}@h/", ["me", "p@/w"], "http://me:p%40%2Fw@h/"],
])("%s with %j", (template, values, url) => expect(fill(template, values)).toBe(url));

test.each([
  ["http://h/a/{}/b", [".."]],
  ["http://h/a/{}", ["..\n"]],
  ["http://h/a/{}{}", [".", "."]],
  ["http://h/a/.{}?b", [""]],
  ["http://example.com{}", [".other.test/"]],
  ["{}{}/a", ["http://example.com", "@other.test"]],
])("%s is refused with %j", (template, values) => expect(() => fill(template, values)).toThrow("`url`"));

test("a step's values stay text, and a secret among them stays out of the journal", async () => {
  const project = await compiled(
    "secrets: [HOOK]\ninputs:\n  base: string\n  id: string",
    `step it type=tool {
  tool: http.request
  with: { url: "{{ inputs.base }}/{{ secrets.HOOK }}/{{ inputs.id }}?n={{ inputs.id.length }}", query: { id: "={{ inputs.id }}" } }
}`,
  );
  const { url, requests } = await standIn(inTurn({}));
  project.env.HOOK = "hunter/2?";
  exits(0, await project.run("--base", url, "--id", "a#b", "--run-id", "r"));
  expect(requests).toMatchObject([{ target: "/hunter%2F2%3F/a%23b?n=3&id=%3Da%23b" }]);
  expect(project.read(".wfc/runs/r/journal.jsonl")).not.toContain("hunter");
  expect(exits(1, await project.run("--base", url, "--id", "..")).stderr).toContain('cannot be ".."');
});

test("a text that only decides on the URL is not encoded", async () => {
  const project = await compiled(
    "inputs:\n  base: string\n  id: string",
    `step it type=tool {
  tool: http.request
  with: { url: '{{ text("/", inputs.id) == "/a#b" ? text(inputs.base, "/", inputs.id) : inputs.base }}' }
}`,
  );
  const { url, requests } = await standIn(inTurn({}));
  exits(0, await project.run("--base", url, "--id", "a#b"));
  expect(requests).toMatchObject([{ target: "/a%23b" }]);
});
