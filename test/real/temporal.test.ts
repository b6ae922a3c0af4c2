import { rmSync } from "node:fs";
import { execa } from "execa";
import { describe, expect, test, vi } from "vitest";
import { agent, callsOf, HANG, standIn } from "../agents/stand-in.js";
import { SERVER, toolStep } from "../extensions/stand-in-server.js";
import { standIn as serveService, TOKEN } from "../services/stand-in.js";
import { OPENAI, serveModel } from "../support/model-server.js";
import { exits, outputsOf, skill } from "../support/project.js";
import { awaiting, cli, everythingIn, gate, hangOnce, isAlive, log, until, waitingAt } from "../support/runs.js";
import { deployed, useServer } from "./temporal.js";
import { TEMPORAL } from "./temporal-server.js";

const QUICK_TO_NOTICE = { flags: ["--heartbeat-timeout", "4"] };
const eventually = (check: () => Promise<unknown>) => vi.waitFor(check, { timeout: 30_000, interval: 100 });

describe("with the server's usual limits", () => {
  const server = useServer();

  test("a fan-out of 1,000 items on two workers ends whole and in order when one is killed half-way", async () => {
    const app = await deployed(
      server,
      "inputs: { items: [integer] }",
      `${cli("work", 'echo "$WORKER" >> log; echo {{ item }}', "parse=json", "each: inputs.items", "concurrency: 20")}
      output { all: steps.work }`,
    );
    const [first] = await Promise.all(
      ["one", "two"].map((name) => app.worker({ name, flags: ["--heartbeat-timeout", "8"] })),
    );
    const items = Array.from({ length: 1000 }, (_, index) => index * 7);
    const result = app.run("--items", JSON.stringify(items));
    await vi.waitFor(() => expect(app.project.lines("log").length).toBeGreaterThan(499), { timeout: 90_000 });
    first.kill("SIGKILL");
    expect(outputsOf(await result)).toEqual({ all: items });
    const runners = app.project.lines("log");
    expect(new Set(runners.slice(0, 500))).toEqual(new Set(["one", "two"]));
    // Only what was under way is done again.
    expect(runners.length).toBeLessThanOrEqual(1020);
  }, 240_000);

  test("5 MB and a secret pass between steps, and neither enters the history", async () => {
    const secret = 'pa"ss\\word-42';
    const app = await deployed(
      server,
      "secrets: [PASS]\ninputs: { text: string }",
      `${cli("big", "head -c 5000000 /dev/zero | tr '\\0' x; printf %s {{ secrets.PASS }}")}
      ${cli("count", "wc -c", "parse=json", "stdin: steps.big.stdout")}
      step pair type=transform {
        input: { pass: "{{ secrets.PASS }}", text: inputs.text }
        expr: input
      }
      ${cli("json", "cat > pair.json; cp {{ steps.count.result_path }} count.json", "", 'stdin: "[{{ steps.pair }}]"')}
      ${cli("leak", 'echo "$PASS" >&2; exit 1', "", "allow_failure: true")}
      output { count: steps.count, pair: steps.pair, error: steps.leak.error.message, same: inputs.text == "⟦secret:PASS⟧" }`,
    );
    app.project.env.PASS = secret;
    await app.worker();
    expect(exits(2, await app.run("--text", secret)).stderr).toContain("The value of PASS is a secret");
    const pair = { pass: secret, text: "⟦secret:PASS⟧" };
    expect(outputsOf(await app.run("--text", pair.text))).toEqual({
      count: 5_000_000 + secret.length,
      pair,
      error: expect.stringContaining("<secret PASS>"),
      same: true,
    });
    expect(JSON.parse(app.project.read("pair.json"))).toEqual([pair]);
    expect(JSON.parse(app.project.read("count.json"))).toMatchObject({ id: "count", status: "success" });
    const history = await app.historyText();
    expect(history.length).toBeLessThan(100_000);
    expect(history).toContain("⟦secret:PASS⟧");
    expect(history + everythingIn(app.project, app.runsDir)).not.toContain("word-42");

    delete app.project.env.PASS;
    const later = await app.run("--text", pair.text);
    expect(outputsOf(later).pair.pass).toBe("<secret PASS>");
    expect(later.stderr).toContain("PASS, which is not set here");
  });

  test("a condition that depends on a secret in a result stops the run, which a new build takes up", async () => {
    const app = await deployed(
      server,
      "secrets: [PASS]\ninputs: { check: { type: boolean, default: false } }",
      `${cli("checked", "echo $PASS", "parse=text", "skip_if: not inputs.check", 'verify: [{ if: result < "q" }]')}
      ${cli("say", 'echo say >> log; echo "is $PASS"', "parse=text")}
      ${log("sure", "", 'skip_if: steps.say == "ok" or steps.say == ""')}
      ${log("unsure", "", "skip_if: steps.say.length == 12", "allow_failure: true")}`,
    );
    app.project.env.PASS = "password1";
    const worker = await app.worker();
    for (const result of [await app.client("--check").done, await app.run()])
      expect(exits(2, result).stderr).toContain("holds the secret PASS");
    worker.kill("SIGKILL");
    app.project.edit("skill.md", "steps.say.length == 12", 'steps.say != "" and "a" < "b"');
    await (await app.build()).worker();
    exits(0, await app.run());
    expect(app.project.lines("log")).toEqual(["say", "sure"]);
  });

  test("services are read with secrets in the URL, and a write in doubt is not made again", async () => {
    const { url, requests } = await serveService(({ method }) => (method === "GET" ? { json: [] } : "hang up"));
    const address = "{{ secrets.BASE }}/{{ secrets.PASS }}/{{ inputs.name }}?key={{ secrets.PASS }}";
    const app = await deployed(
      server,
      "secrets: [BASE, PASS]\ninputs: { name: string }",
      `${toolStep("read", "http.request", "", `with: { url: "${address}" }`)}
      ${toolStep("write", "github.create_issue", "retry=2", 'with: { owner: "a", repo: "b", title: "Bug" }')}
      output { body: steps.read.body, number: steps.write.number }`,
    );
    Object.assign(app.project.env, { BASE: url, PASS: "a/b&word-42", GITHUB_API_URL: url, GITHUB_TOKEN: TOKEN });
    await app.worker();
    expect(exits(1, await app.run("--name", "⟦?")).stderr).toContain("The write may have been made");
    expect(waitingAt(await app.run("--json", "--name", "⟦?"))).toEqual(["write"]);
    const result = await app.run("--name", "⟦?", "--answer", 'write={"number": 7, "url": "u", "state": "open"}');
    expect(outputsOf(result)).toEqual({ body: [], number: 7 });
    expect(requests.map(({ target, headers }) => [target, headers.authorization])).toEqual([
      ["/a/b&word-42/%E2%9F%A6%3F?key=a%2Fb%26word-42", undefined],
      ["/repos/a/b/issues", `Bearer ${TOKEN}`],
    ]);
    expect((await app.historyText()) + everythingIn(app.project, app.runsDir)).not.toMatch(RegExp(`word-42|${TOKEN}`));
  });

  test("schemas, comparisons and JSON see what they would in a script", async () => {
    const { url, requests } = await serveService(() => ({ json: [] }));
    const typed = (pattern: string) => `{ pass: { type: string, pattern: "${pattern}" }, pin: integer }`;
    const callee = skill(
      `inputs: ${typed("^pa")}\noutputs: ${typed("42$")}`,
      "output { pass: inputs.pass, pin: inputs.pin }",
    );
    const call = (id: string, pass: string, header = "") =>
      `step ${id} type=call ${header} {\n  workflow: ./callee.md\n  with: { pass: "${pass}", pin: steps.pin }\n}`;
    const app = await deployed(
      server,
      "secrets: [PASS, PIN]",
      `${cli("pass", 'echo "$PASS"', "parse=text")}
      ${cli("pin", "echo $PIN", "parse=json", "out: integer")}
      ${call("fits", "{{ steps.pass }}")}
      ${call("misfits", "{{ steps.pass }}!", "allow_failure=true")}
      ${cli("json", "cat > fits.json; echo $(({{ steps.pin }} + 0)) > pin", "", 'stdin: "[{{ steps.fits }}]"')}
      ${toolStep("read", "http.request", "", `with: { url: '{{ text(steps.pass, "") == steps.pass ? "${url}/same" : "${url}/other" }}' }`)}
      output {
        fits: steps.fits
        text: "{{ steps.pin }}{{ '' }}"
        misfit: steps.misfits.error.message
        folder: '{{ [run.dir matches "^/", run.dir.length, run.dir == text(env.RUNS, "/", run.id)] }}'
      }`,
      { "callee.md": callee },
    );
    Object.assign(app.project.env, { PASS: 'pa"ss-42\n', PIN: "73914682", RUNS: app.runsDir });
    await app.worker();
    const fits = { pass: 'pa"ss-42', pin: 73914682 };
    expect.soft(outputsOf(await app.run())).toEqual({
      fits,
      text: "73914682",
      misfit: expect.stringContaining("pass must match /42$/"),
      folder: [true, `${app.runsDir}/${app.id}`.length, true],
    });
    expect(requests.map(({ target }) => target)).toEqual(["/same"]);
    expect([JSON.parse(app.project.read("fits.json")), app.project.read("pin")]).toEqual([[fits], "73914682\n"]);
    expect((await app.historyText()) + everythingIn(app.project, app.runsDir)).not.toMatch(/ss-42|73914682/);
  });

  test("a slow transform keeps its worker's heartbeat, a secret in base64 stays out, and written files return", async () => {
    const app = await deployed(
      server,
      "secrets: [PASS]",
      `${cli("basic", `node -p 'btoa("ada:" + process.env.PASS)'`, "parse=text")}
      step spin type=transform {
        input: steps.basic
        expr: "(() => { for (const end = Date.now() + 6000; Date.now() < end; ); return input; })()"
        out: string
      }
      ${toolStep("save", "file.write", "", 'with: { path: "saved", content: steps.spin }')}
      ${gate()}
      ${cli("copy", "cp saved copy")}`,
    );
    app.project.env.PASS = "a-long-password";
    await app.worker(QUICK_TO_NOTICE);
    expect(exits(3, await app.run()).stderr).not.toContain("interrupted");
    rmSync(app.project.at("saved"));
    exits(0, await app.run("--answer", "gate=y"));
    const basic = btoa("ada:a-long-password");
    expect(app.project.read("copy")).toBe(basic);
    const everything = (await app.historyText()) + everythingIn(app.project, app.runsDir);
    expect(everything).not.toContain(basic.slice(8, 20));
  });

  test("a step that loses its worker five times fails, and a resume asks its done_if first", async () => {
    const app = await deployed(server, "", cli("heavy", "echo try >> log; sleep 60", "", "done_if: test -e done"));
    const worker = await app.worker(QUICK_TO_NOTICE);
    const result = app.run("--json");
    const losses = async () =>
      (await app.histories()).flat().filter((event) => event.activityTaskTimedOutEventAttributes).length;
    for (let lost = 1; lost <= 5; lost++) {
      await until(() => app.project.lines("log").length === lost);
      worker.kill("SIGSTOP");
      await eventually(async () => expect(await losses()).toBeGreaterThanOrEqual(lost));
      worker.kill("SIGCONT");
    }
    expect(JSON.parse(exits(1, await result).stdout).error).toMatchObject({ step: "heavy", reason: "lease_expired" });
    app.project.write("done", "");
    exits(0, await app.run());
    expect(app.project.lines("log")).toHaveLength(5);
  }, 180_000);

  test("gates take updates and signals, also while steps run, and a waiting run outlasts a new build", async () => {
    const choices = "choices: [yes, no]";
    const app = await deployed(
      server,
      "",
      `parallel both { steps: [first, slow] }
      ${gate("first", choices)}
      ${cli("slow", `echo slow >> log; ${awaiting("test -e go")}`)}
      ${gate("second", choices, "save_to: second.txt")}
      ${gate("third")}
      output { answers: [steps.first.answer, steps.second.answer, steps.third.answer], build: 1 }`,
    );
    const worker = await app.worker();
    const waitsAt = (...paths: string[]) =>
      eventually(async () => expect((await app.handle.query("waiting")).map(({ path }) => path)).toEqual(paths));
    const answer = (answers: object) =>
      app.handle.executeUpdate("answer", { args: [answers] }).catch((error) => error.cause.message);
    await server.client.workflow.start("wfcRun", { workflowId: app.id, taskQueue: app.id });
    await waitsAt("first");
    expect(await app.handle.query("waiting")).toEqual([{ path: "first", prompt: "Go on?", choices: ["yes", "no"] }]);
    expect(await answer({ first: "maybe" })).toContain('"maybe" is not one of yes, no');
    expect(await answer({ nobody: "yes" })).toContain("names no gate");
    expect(await answer({ slow: "retry" })).toContain("is running, and asks nothing");
    expect(await answer({ first: "no" })).toBeUndefined();
    expect(await answer({ first: "yes" })).toContain('already answered with "no"');
    app.project.write("go", "");
    await waitsAt("second");
    await app.handle.signal("answer", { second: "maybe" });
    await app.handle.signal("answer", "yes");
    await app.handle.signal("answer", { second: "yes" });
    await eventually(async () => expect((await app.handle.query("status")).waiting).toMatchObject([{ path: "third" }]));

    worker.kill("SIGTERM");
    exits(0, await worker.done);
    app.project.edit("skill.md", "build: 1", "build: 2");
    await (await app.build()).worker();
    expect(exits(2, await app.run("--rerun", "slw")).stderr).toContain("No step slw has run");
    expect(outputsOf(await app.run("--answer", "third=fine"))).toEqual({ answers: ["no", "yes", "fine"], build: 2 });
    expect(app.project.read("second.txt")).toBe("yes\n");
    expect(app.project.lines("log")).toEqual(["slow"]);
  });

  test("when a worker dies, each step is recovered as it says, and no effect repeats unasked", async () => {
    const hang = (id: string, ...more: string[]) =>
      cli(id, `echo ${id} >> log; test -e ${id} || { sleep 60 & echo $! > ${id}; wait; }`, "", ...more);
    const app = await deployed(
      server,
      "",
      `parallel all { steps: [pay, tag, again] }
      ${hang("pay", "recovery: manual")}
      ${hang("tag", "recovery: manual", "done_if: test -e tag")}
      ${hang("again", "before: echo before >> log")}
      ${agent("fix", "cwd: src", "recovery: reset")}
      output { paid: steps.pay.stdout }`,
      { "src/a.txt": "a" },
    );
    const { project } = app;
    standIn(project, [`echo junk > junk; ${HANG}`, "echo good > good"]);
    project.commit("Start");
    const first = await app.worker(QUICK_TO_NOTICE);
    expect(exits(2, await (await app.worker()).done).stderr).toContain("Another worker has this workspace");
    const result = app.run("--json");
    await until(() => ["pay", "tag", "again"].every((name) => project.lines(name).length > 0));
    first.kill("SIGKILL");
    await first.done;
    const second = await app.worker(QUICK_TO_NOTICE);
    expect(waitingAt(await result)).toEqual(["pay"]);
    expect(["pay", "tag", "again"].filter((name) => isAlive(project, name))).toEqual([]);

    const rest = app.run("--answer", 'pay={"stdout": "4711", "stderr": "", "exit_code": 0}');
    await until(() => project.exists("../hung"));
    second.kill("SIGKILL");
    await second.done;
    await app.worker(QUICK_TO_NOTICE);
    expect(outputsOf(await rest)).toEqual({ paid: "4711" });
    expect(project.lines("log").sort()).toEqual(["again", "again", "before", "pay", "tag"]);
    expect([project.exists("src/junk"), project.exists("src/good"), callsOf(project).length]).toEqual([false, true, 2]);
  });

  test("commands stay with their files through a wait, model calls go anywhere, and a budget holds", async () => {
    const app = await deployed(
      server,
      `${OPENAI}\ninputs: { items: [integer] }\nbudget: { max_tokens: 1300 }`,
      `${cli("write", 'echo "$WORKER" > mine')}
      ${gate()}
      ${cli("read", 'test "$(cat mine)" = "$WORKER" && cat mine', "parse=text", "each: inputs.items")}
      step ask type=llm {
        each: inputs.items
        concurrency: 1
        prompt: "{{ item }}"
        schema: { ok: boolean }
      }`,
    );
    const requests = await serveModel(app.project, () => ({ ok: true }));
    await Promise.all(["one", "two"].map((name) => app.worker({ name, folder: name })));
    const items = ["--items", JSON.stringify([...Array(20).keys()])];
    exits(3, await app.run(...items));
    const { error } = JSON.parse(exits(1, await app.run(...items, "--json", "--answer", "gate=y")).stdout);
    expect(error).toMatchObject({ step: "ask[11]", reason: "budget_exceeded" });
    expect(requests).toHaveLength(11);
    const [events] = (await app.histories()).slice(-1);
    const queues = events.flatMap((event) => event.activityTaskScheduledEventAttributes?.taskQueue.name ?? []);
    expect(queues.filter((name) => name === app.id).length).toBeGreaterThanOrEqual(11);
    expect((await app.project.wfc("runs", "--runs-dir", app.runsDir)).stdout).toContain(app.id);
  });

  test("an MCP server is started once for all calls, and ended with the run", async () => {
    const add = toolStep("sums", "mcp.m.add", "", "each: [1, 2]", "with: { a: item, b: 2 }", "out: { sum: number }");
    const servers = "mcp_servers:\n  m: { command: node, args: [server.mjs] }";
    const app = await deployed(server, servers, `${add}output { sums: steps.sums }`, { "server.mjs": SERVER });
    await app.worker();
    expect(outputsOf(await app.run())).toEqual({ sums: [{ sum: 3 }, { sum: 4 }] });
    expect([app.project.lines("log"), isAlive(app.project, "server")]).toEqual([["started", "add", "add"], false]);
  });

  test("Ctrl-C leaves a run going, a cancelled one resumes, and a terminated one needs a reset", async () => {
    const app = await deployed(
      server,
      "",
      log("before") + hangOnce("hang") + cli("long", "echo long >> long; sleep 60", "cache=false"),
    );
    const { project } = app;
    await app.worker(QUICK_TO_NOTICE);
    const client = app.client("--run-id", app.id);
    await until(() => project.exists("hung"));
    client.kill("SIGINT");
    expect(exits(130, await client.done).stderr).toContain("The run goes on.");
    expect(isAlive(project)).toBe(true);
    await app.handle.cancel();
    await app.handle.result().catch(() => {});
    expect([(await app.handle.describe()).status.name, isAlive(project)]).toEqual(["CANCELLED", false]);

    const resumed = app.client("--resume");
    await until(() => project.exists("long"));
    expect(project.lines("log")).toEqual(["before", "hang", "hang"]);
    const { runId } = await app.handle.describe();
    await app.handle.terminate();
    exits(1, await resumed.done);
    expect(exits(2, await app.run()).stderr).toContain("was terminated");

    const reset = ["workflow", "reset", "-w", app.id, "-r", runId, "--type", "LastWorkflowTask", "--reason", "test"];
    await execa(TEMPORAL, reset, { env: project.env, extendEnv: false });
    expect(waitingAt(await app.run("--json"))).toEqual(["long"]);
    expect(project.lines("long")).toEqual(["long"]);
  });
});

describe("with a history that is soon too long", () => {
  const server = useServer("limit.historyCount.suggestContinueAsNew=30");

  test("a run goes on in new executions, which no step can tell", async () => {
    const app = await deployed(
      server,
      "inputs: { items: [integer] }",
      `${log("setup", "", "rerun: always")}
      loop count {
        steps: [next]
        until: steps.next == 12
        max: 20
        after: echo counted >> log
      }
      step next type=transform {
        input: steps.next ?? 0
        expr: input + 1
        out: number
      }
      ${cli("flaky", "echo flaky >> log; test -e tried || { touch tried; exit 1; }", "retry=1", "retry_delay: 10ms")}
      loop timed {
        steps: [tick]
        until: index < 0
        max: 100000
        timeout: 2s
        allow_failure: true
      }
      ${cli("tick", "true")}
      ${cli("broken", 'echo broken {{ steps.count.iterations }} {{ steps.timed.error.name ?? "" }} >> log; exit 1')}
      ${cli("tidy", "echo tidy >> log", "", "run_on: always", "each: inputs.items", "concurrency: 2")}`,
    );
    await app.worker();
    const result = await app.run("--items", JSON.stringify([...Array(12).keys()]));
    expect(exits(1, result).stderr).toContain("The step broken failed");
    expect(result.stderr).not.toContain("done earlier");
    const tidied = Array(12).fill("tidy");
    expect(app.project.lines("log")).toEqual([
      "setup",
      "counted",
      "flaky",
      "flaky",
      "broken 12 TimeoutError",
      ...tidied,
    ]);
    const lengths = (await app.histories()).map((events) => events.length);
    expect(lengths.length).toBeGreaterThan(4);
    expect(Math.max(...lengths)).toBeLessThan(80);
  });
});
