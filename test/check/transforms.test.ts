import { describe, test } from "vitest";
import { blockText, cli, declare, expectClean, expectMarked, fenced, rows } from "../support/checking.js";

const INPUTS = `inputs:
  text: string
  n: number
  ok: boolean
  files: [string]
  nums: [number]
  level: { enum: [low, high] }
  note?: string
  meta: object
  data: any
  issues: [{ id: integer, title: string, state: { enum: [open, closed] }, labels: [string], at: string, owner?: { name: string } }]`;

const transform = (code: string, ...keys: string[]) =>
  declare("step t type=transform", 'input: "{{ inputs }}"', blockText("expr", code), ...keys);
const workflow = (code: string, ...keys: string[]) => fenced(transform(code, ...keys), INPUTS);

describe("ordinary JavaScript is accepted", () => {
  test.each(rows`
    input.text.split("\n").filter(Boolean).map(l => l.trim())
    input.text.match(/v(\d+)/)?.[1] ?? "0"
    input.text.match(/(?<major>\d+)/).groups.major
    [...input.text.matchAll(/#(\d+)/g)].map(m => +m[1])
    input.text.match(/\d+/)[0] * 2
    input.text.split(".")[0] - 1
    input.text.split(".").map(part => part * 1)
    input.text * 1
    input.text.split(".")[0] > 3
    input.text.split(".")[0] == 1
    input.text.split(".").sort((a, b) => a - b)
    input.files.sort((a, b) => a > b)
    input.files.sort((a, b) => (a > b) - (a < b))
    input.issues.sort((a, b) => new Date(b.at) - new Date(a.at))
    input.issues.filter(i => new Date(i.at) > Date.now() - 864e5)
    input.issues.toSorted((a, b) => a.title.localeCompare(b.title)).at(-1)
    input.issues.reduce((n, i) => n + (i.state === "open"), 0)
    input.issues.reduce((all, i) => ({ ...all, [i.state]: (all[i.state] || 0) + 1 }), {})
    input.issues.reduce((all, i) => { (all[i.state] ??= []).push(i); return all }, {}).open.length
    input.issues.reduce((all, i) => all.concat(i.labels), [])
    input.issues.reduce((all, i) => [...all, i.id], []).join()
    input.issues.reduce((best, i) => (!best || i.id > best.id ? i : best), null).title
    input.issues.reduce((best, i) => i.id > best.id ? i : best, { id: 0 }).title
    input.issues.reduce((acc, i) => { acc.ids.push(i.id); acc.last = i.title; return acc }, { ids: [] }).last
    input.nums.reduce((text, n) => text + n, "")
    input.files.reduce((sum, f) => sum + f.length, 0)
    input.files.reduce((n, f) => f.length > 3 ? f : n, 0)
    input.files.reduce((map, f) => map.set(f, 1), new Map()).size
    Object.entries(input.meta).sort((a, b) => b[1] - a[1]).map(([k, v]) => k + v)
    Object.fromEntries(input.issues.map(i => [i.id, i.title]))
    Object.fromEntries(new Map(input.files.map(f => [f, f.length])))
    (() => { const pairs = input.files.map(f => [f, f.length]); return new Map(pairs).size })()
    [...new Map(input.files.map(f => [f, 1]).filter(p => p[0])).keys()]
    input.files.map(f => [f, f.length]).sort((a, b) => a[1] - b[1]).map(([f]) => f.toUpperCase())
    Object.assign({}, ...input.issues.map(i => ({ [i.id]: i })))
    Object.keys(input.meta).map(k => input.meta[k].deep.er)
    Object.hasOwn(input.meta, "a") && "b" in input.meta
    Array.from(new Set(input.issues.flatMap(i => i.labels))).sort()
    Array.from({ length: input.n }, (_, i) => i + 1)
    Array(input.n).fill(0).map((_, i) => "x".repeat(i))
    Array(3).fill().map((_, i) => i)
    [...Array(3).keys()]
    [].concat(...input.issues.map(i => i.labels))
    input.files.concat(input.nums)
    input.files.concat(null, 1).length
    ["a", "b"].includes(input.level)
    input.issues.map(i => i.state).includes("merged")
    input.issues.flatMap(i => i.owner ? [i.owner.name] : [])
    input.issues.flatMap(i => i.id > 1 ? i.title : [i.id])
    input.issues.map(({ id, title, ...rest }) => ({ id, title, rest }))
    input.issues.map(i => i.owner?.name ?? i.owner.name)
    input.issues.map(i => { i.seen = true; return i }).filter(i => i.seen)
    input.issues.map(function (i) { return this ? i.id : arguments.length })
    input.issues.findLast(i => i.labels.length).title
    JSON.parse(input.text).items.map(x => x.name)
    JSON.stringify(input, null, 2)
    Math.max(...input.nums, 0) / Math.min.apply(null, input.nums)
    Math.round(input.n.toFixed(2) * 100)
    Math.max(...input.text.split(","))
    (input.n / 3).toFixed(1) + "%"
    input.n.toLocaleString("en-US", { style: "currency", currency: "USD" })
    new Intl.NumberFormat("en").format(input.n)
    new Date().toISOString().slice(0, 10)
    new Date(...input.nums).getTime()
    new Date(input.text.slice(0, 4), 0, 1)
    Date.now() - Date.parse(input.text)
    parseInt(input.n / 2) + parseFloat(input.text) + Number(input.ok)
    Number.parseInt(input.n)
    isNaN(input.text) || isNaN(new Date(input.text))
    input.text.replace(/^./, c => c.toUpperCase())
    input.text.replace(/\d+/, n => Number(n) + 1)
    input.text.replace(/\{(\w+)\}/g, (_, k) => input.meta[k])
    input.text.replace("N", input.n).padStart(3, 0)
    input.text.includes(input.n) || input.text.startsWith(1) || input.text.indexOf(2) > 0
    input.text.split().length
    input.files.join(0)
    new RegExp(input.n).test(input.text)
    \`\${input.text}: \${input.files.map(f => \`- \${f}\`).join("\n")}\`
    ({ low: 1, high: 2 })[input.level]
    { a: 1, ...(input.ok && { b: 2 }) }
    { ...input.meta, extra: 1 }.other
    input.ok + input.ok
    input.ok == 1
    input.n == "1"
    input.level === "low" ? 1 : input.level === "high" ? 2 : input.level.length
    typeof input.text === "string" ? input.text : input.text.stdout
    typeof input.text === "object" ? input.text.a.b : 1
    Array.isArray(input.text) ? input.text.map(t => t) : [input.text]
    Array.isArray(input.files) ? input.files : input.files.split(",")
    (input.note || []).length
    (input.ok ? input.files : input.text).slice(1)
    (input.ok ? { a: 1 } : { b: 2 }).a
    (input.files || "").length
    input.data.anything.at.all()
    (() => { let best; for (const i of input.issues) if (!best || i.id > best.id) best = i; return best.id })()
    (() => { const out = {}; out.a = 1; out.b = out.a + 1; return out.b })()
    (() => { const out = { a: 1 }; out.b = 2; return out.b + out.a })()
    (() => { const out = { count: 0 }; out.counts = []; out.counts.push(1); return out })()
    (() => { const out = [1]; out.push("a"); return out })()
    (() => { const out = [{ a: 1 }]; out.push({ a: 2, b: 3 }, { c: 1 }); return out })()
    (() => { let v = input.text; v = v.split("."); return v.map(Number) })()
    (() => { let n = 0; n = "many"; return n.toUpperCase() })()
    (() => { let [a, b, c] = input.text.split("."); c++; return [a, b, c].join(".") })()
    (() => { const f = (a, b) => a + (b || 0); return f(1) + f(1, 2, 3) })()
    (() => { const f = ({ a, b } = {}) => a + b; return f({ a: 1 }) })()
    (() => { const f = (x = 0) => x; return f("a") })()
    (() => { function depth(n) { return n ? 1 + depth(n - 1) : 0 } return depth(3) })()
    (() => { try { return JSON.parse(input.text) } catch (e) { return { error: e.message } } })()
    (() => { if (!input.ok) throw new Error(input.n); return 1 })()
    (() => { const e = new Error("x"); e.code = 1; return e.code })()
    (() => { class P { constructor(x) { this.x = x } get y() { return this.x } } return new P(1).x })()
    (() => { function P(x) { this.x = x } return new P(1).x })()
    (() => { total = 0; for (i of input.nums) total += i; return total })()
    (() => { for (var k in input.files) if (k > 0) return k; switch (input.n) { case 1: return 2 } })()
    (() => { const process = f => f.trim(); return input.files.map(process) })()
    (() => { let state = "a"; input.files.forEach(() => { state = "b" }); return state === "b" })()
    (() => { const mode = "fast"; return mode === "slow" })()
    (() => { let found = false; input.files.forEach(() => { found = true }); return found === true })()
    (() => { const seen = new Set([1]); return seen.has(input.text) })()
    typeof process === "undefined"
    globalThis.Math.PI
    "import x, require(y), process.env" // fetch
    input.text.length; 
    "{{ not a placeholder }}"
    [..."héllo ✓ 🙂"].length + input.text.length
  `)("%s", (code) => expectClean(workflow(code)));
});

describe("a wrong name or type is found at its place", () => {
  test.each(rows`
    input.«txet»
    input.text.«toUppercase»()
    input.text.«map»(c => c)
    input.files.«trim»()
    input.files.«size»
    input.files.«contains»("a")
    input.n.«length»
    input.issues.map(i => i.«author»)
    input.issues.map(({ «titel» }) => titel)
    input.issues.filter(i => i.owner.«login»)
    input.issues.filter(i => «i.state === "opne"»)
    input.issues[0].«name».trim()
    input.level.«lenght»
    «input.n === "1"»
    input.files.«length»()
    input.files.map(f => «g».trim())
    «imput».text
    JSON.«parze»(input.text)
    Object.«groupBy»(input.files, f => f)
    «input.files» * 2
    «input.text» * 2
    Math.floor(«input.text»)
    «input.files > 0»
    JSON.parse(«input.files»)
    input.text.«replace»("a")
    input.issues[0].«title»()
    input.files.filter(«"a"»)
    input.text.slice(«input.files»)
    [...«input.n»]
    "héllo ✓ 🙂" + input.«txet»
    (() => { const a = 1; «a» = 2; return a })()
    input.files.map(f => {⏎  const name = f.trim();⏎  return name.«lenght»;⏎})
  `)("%s", (code) => expectMarked("transform-type", workflow(code)));
});

describe("the host is out of reach", () => {
  test.each(rows`
    «process».env.HOME
    globalThis.«process».env
    globalThis[«"process"»].env
    «require»("fs")
    «import»("fs")
    «fetch»(input.text)
    ({ «process» })
    «inputs».text
    «steps».a
    new «URL»(input.text)
    («console».log(1), 1)
    «Buffer».from(input.text)
  `)("%s", (code) => expectMarked("forbidden-global", workflow(code)));
});

describe("what is not one expression", () => {
  test.each(rows`
    «return» input
    «const» a = 1; a
    input.files.map(f => f«»
    input.text as «string»
    1«)»; (2
    «{{ inputs.text }}»
    «await input»
  `)("%s", (code) => expectMarked("transform-syntax", workflow(code)));
});

describe("out", () => {
  test.each([
    ["input.files.map(f => f.length)", "[integer]"],
    ["input.ok ? 'low' : 'high'", "{ enum: [low, high] }"],
    ["input.text", "{ enum: [low, high] }"],
    ["new Date()", "string"],
    ["({ a: 1, b: 2 })", "{ a: number, c?: string }"],
    ["({ a: null })", "{ a?: string }"],
    ["[]", "[{ a: string }]"],
    ["input.files.reduce((all, f) => ({ ...all, [f]: 1 }), {})", "{ a: number }"],
    ["(() => { const o = { a: 1 }; o.b = 2; return o })()", "{ a: number, b: number }"],
    ["(() => { let v = input.text; v = v.split(','); return v })()", "[string]"],
    ["input.files.map(f => f && f.length).filter(Boolean)", "[number]"],
  ])("%s fits %s", (code, out) => expectClean(workflow(code, `out: ${out}`)));

  test.each([
    ["input.files", "«string»"],
    ["input.files.length", "«[string]»"],
    ["({ a: 1 })", "{ a: number, «b»: string }"],
    ["({ a: 1 })", "{ «a»: string }"],
    ["input.issues.map(i => ({ id: i.id }))", "[{ «id»: string }]"],
    ["input.files.forEach(f => f)", "«[string]»"],
    ["input.files.map(f => { f.trim() })", "«[string]»"],
  ])("%s breaks %s", (code, out) => expectMarked("wrong-out", workflow(code, `out: ${out}`)));
});

test.each([
  "«new Set(input.files)»",
  "«({ all: new Map() })»",
  "«x => x.text»",
  "«input.text.trim»",
  "«(async () => 1)()»",
])("%s is no JSON", (code) => expectMarked("transform-type", workflow(code)));

describe("a result without out has its inferred type", () => {
  const read = (code: string, path: string) =>
    fenced(transform(code) + cli("use", `echo {{ steps.t${path} }}`), INPUTS);
  test("a field that it has", () => expectClean(read("({ a: { b: [1] } })", ".a.b[0]")));
  test("a field that it lacks", () => expectMarked("unknown-field", read("({ a: 1 })", ".«b»")));
  test("a field that is added later", () =>
    expectClean(read("(() => { const o = { a: 1 }; o.b = 2; return o })()", ".b")));
  test("in the next transform", () =>
    expectMarked(
      "transform-type",
      fenced(
        transform("({ a: 1 })") + declare("step u type=transform", "input: steps.t.a", "expr: input.«trim»()"),
        INPUTS,
      ),
    ));
});
