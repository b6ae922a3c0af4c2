// npm's `prepare`: builds dist/. It is plain JavaScript, because it may have to install what the build needs.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, realpathSync, unlinkSync } from "node:fs";
import { join, resolve } from "node:path";

const { _PACOTE_NO_PREPARE_: gitUrl, npm_config_global: global, npm_config_location: location, ...env } = process.env;

const npm = (...args) => execFileSync("npm", args, { env, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });

/**
 * For a git URL, npm runs `npm install` in a temporary clone, and passes `--global` on to it. That installs no
 * dev dependencies, and leaves a link to the clone where the package belongs: https://github.com/npm/cli/issues/3692.
 */
function prepareGlobalInstallFromGit() {
  const installed = join(npm("root", "--global").trim(), env.npm_package_name);
  const isLinked = existsSync(installed) && realpathSync(installed) === process.cwd();
  if (isLinked) {
    // At once, since the first npm may still be unpacking dependencies there.
    unlinkSync(installed);
    mkdirSync(installed);
  }
  npm("ci", "--include=dev");
  if (!isLinked) return;
  npm("pack");
  npm("install", "--global", resolve(`${env.npm_package_name}-${env.npm_package_version}.tgz`));
}

if (gitUrl && (global === "true" || location === "global")) prepareGlobalInstallFromGit();
else process.stderr.write(npm("run", "--silent", "build"));
