// The commands that check a project, from the files of its build tools.
import { existsSync } from "node:fs";
import { findExecutable } from "../../runtime-lib/agents/programs.js";
import { readText } from "../../runtime-lib/read-text.js";
import { field } from "../../runtime-lib/values.js";

/** In the order in which to run them: the quick ones first. */
export const CHECKS = ["lint", "typecheck", "test"] as const;

export type Commands = Partial<Record<(typeof CHECKS)[number], string>>;

const LOCK_FILES = { "pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun" };
/** What `npm init` writes. */
const NO_TESTS = /no test specified/;

export const isInstalled = (program: string): boolean => findExecutable([program], process.env.PATH) !== undefined;

export function textOf(file: string): string {
  try {
    return readText(file);
  } catch {
    return ""; // A file that is missing or cannot be read tells nothing of the project.
  }
}

/** Only those whose program is installed, so that a workflow made of them runs. */
export function commandsOfProject(manifest: unknown): Commands {
  const pythonSettings = ["pyproject.toml", "setup.cfg", "tox.ini"].map(textOf).join("");
  const hasPytest = pythonSettings.includes("pytest") || ["pytest.ini", "conftest.py"].some((file) => existsSync(file));
  const makefile = textOf("Makefile");
  const candidates: Commands[] = [
    scriptsOf(manifest),
    named((check) => new RegExp(`^${check} *:(?!=)`, "m").test(makefile) && `make ${check}`),
    existsSync("Cargo.toml") ? { typecheck: "cargo check", test: "cargo test" } : {},
    existsSync("go.mod") ? { lint: "go vet ./...", test: "go test ./..." } : {},
    hasPytest ? { test: existsSync("uv.lock") ? "uv run pytest" : "pytest" } : {},
    pythonSettings.includes("[tool.ruff") ? { lint: "ruff check" } : {},
  ];
  return named((check) =>
    candidates.map((commands) => commands[check]).find((command) => command && isInstalled(command.replace(/ .*/, ""))),
  );
}

function scriptsOf(manifest: unknown): Commands {
  const declared = /^(npm|pnpm|yarn|bun)@/.exec(String(field(manifest, "packageManager")))?.[1];
  const manager = declared ?? Object.entries(LOCK_FILES).find(([file]) => existsSync(file))?.[1] ?? "npm";
  return named((check) => {
    const script: unknown = field(field(manifest, "scripts"), check);
    return typeof script === "string" && !NO_TESTS.test(script) && `${manager} run ${check}`;
  });
}

function named(commandFor: (check: keyof Commands) => string | false | undefined): Commands {
  return Object.fromEntries(CHECKS.map((check) => [check, commandFor(check)]).filter(([, command]) => command));
}
