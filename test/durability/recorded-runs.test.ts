// These runs stand for those on users' disks. When one fails, mend wfc: never record it again.
import fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { inPackage } from "../../src/package-root.js";
import { serveModel } from "../support/model-server.js";
import { outputsOf, Project } from "../support/project.js";
import { recordsOf } from "../support/runs.js";

const FIXTURES = inPackage("test", "fixtures", "journals");

test.each(fs.readdirSync(FIXTURES))("%s resumes, and starts only what was left to do", async (name) => {
  const p = new Project();
  fs.cpSync(join(FIXTURES, name), p.dir, { recursive: true });
  fs.cpSync(p.at("run"), p.at(".wfc/runs/r1"), { recursive: true });
  const { env, args, starts, outputs } = JSON.parse(p.read("resume.json"));
  Object.assign(p.env, env);
  await serveModel(p, () => ({ $status: 400 }));
  await p.build();

  const recorded = recordsOf(p).length;
  expect(outputsOf(await p.run("--resume", "r1", ...args))).toEqual(outputs);
  const added = recordsOf(p).slice(recorded);
  expect(added.flatMap(({ type, path }) => (type === "start" ? path : []))).toEqual(starts);
});
