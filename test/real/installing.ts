// Installs the working tree as strangers would, in a scratch folder whose path has a space.
import { cpSync, existsSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { execa } from "execa";
import { inPackage } from "../../src/package-root.js";

/** The package managers need the machine's registry settings, but nothing that `npm run` has added. */
const ENV = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^npm_/.test(name))),
  PATH: process.env.PATH.split(":")
    .filter((folder) => !folder.includes("node_modules"))
    .join(":"),
};
const run = (cwd: string, program: string, ...args: string[]) =>
  execa(program, args, { cwd, env: ENV, extendEnv: false });

const PNPM = join(import.meta.dirname, "node_modules", ".bin", "pnpm");

export class Installer {
  private readonly root = realpathSync(mkdtempSync(join(tmpdir(), "wfc install ")));
  private readonly source = mkdtempSync(join(tmpdir(), "wfc-source-"));
  tarball = "";
  gitUrl = "";

  /** From a repository of its own, so that what is not committed counts, and dist/ stays as other tests need it. */
  async pack(): Promise<void> {
    const { source } = this;
    const { stdout } = await run(inPackage(), "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard");
    for (const file of stdout.split("\0"))
      if (file && existsSync(inPackage(file))) cpSync(inPackage(file), join(source, file));
    await run(source, "git", "init", "-q");
    await run(source, "git", "add", "-A");
    const settings = ["user.name=Test", "user.email=test@example.com", "commit.gpgsign=false"];
    await run(source, "git", ...settings.flatMap((setting) => ["-c", setting]), "commit", "-qm", "Copy");
    this.gitUrl = `git+${pathToFileURL(source)}`;

    symlinkSync(inPackage("node_modules"), join(source, "node_modules"));
    const packed = await run(source, "npm", "pack", "--silent", "--pack-destination", this.root);
    this.tarball = join(this.root, packed.stdout.trim());
  }

  /** Each of these three gives the path of the `wfc` command. */
  async locally(...args: string[]): Promise<string> {
    const folder = this.newProject();
    await run(folder, "npm", "install", "--prefer-offline", ...args);
    return join(folder, "node_modules", ".bin", "wfc");
  }

  async globally(spec: string): Promise<string> {
    const prefix = mkdtempSync(join(this.root, "prefix "));
    await run(this.root, "npm", "install", "--prefer-offline", "--global", "--prefix", prefix, spec);
    return join(prefix, "bin", "wfc");
  }

  /** No package can then reach another that it has not declared. */
  async withPnpm(spec: string): Promise<string> {
    const folder = this.newProject();
    await run(folder, PNPM, "add", "--config.hoist=false", "--store-dir", join(this.root, "store"), spec);
    return join(folder, "node_modules", ".bin", "wfc");
  }

  remove(): void {
    for (const folder of [this.root, this.source]) rmSync(folder, { recursive: true, force: true });
  }

  private newProject(): string {
    const folder = mkdtempSync(join(this.root, "project "));
    writeFileSync(join(folder, "package.json"), "{}");
    return folder;
  }
}
