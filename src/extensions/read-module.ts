// Reads a runtime module and all that it imports. None of it is run.
import { dirname, join, resolve } from "node:path";
import type { Metafile, Plugin } from "esbuild";
import { PROVIDERS } from "../builtins/providers.js";
import { build } from "../bundling/build.js";
import { AUTHORED_CODE } from "../bundling/options.js";
import { inRuntime, ownPackages } from "../bundling/runtime-modules.js";
import type { Loader, Reader } from "../frontends/loader.js";
import { importProblem, messagesOf, pathFrom, placeOf } from "../frontends/shared/bundler-messages.js";
import type { RuntimeModule } from "../ir/extensions.js";
import { type Source, startOf } from "../ir/source.js";
import { realPath } from "../support/real-path.js";
import { type Offer, offerOf } from "./offer.js";

export interface ReadModule {
  source: Source;
  offer: Offer;
  runtime: RuntimeModule;
}

const whole: Reader<Source> = (source) => source;

const SDK = /node_modules\/(ai|@ai-sdk|@modelcontextprotocol)\//;

const isPackage = (specifier: string) => !/^[./#]/.test(specifier);

export async function readModule(path: string, loader: Loader): Promise<ReadModule | undefined> {
  const { diagnostics } = loader;
  const source = loader.include(path, undefined, whole);
  if (!source) return undefined;
  const absentPackages = new Set<string>();
  const options = { ...AUTHORED_CODE, minify: false, absWorkingDir: "/", entryPoints: [resolve(path)] };
  try {
    // As it will be in the script, and then by itself, with each import of a package still to be seen.
    const plugins = [onDemand(absentPackages)];
    const { metafile } = await build({ ...options, alias: ownPackages(), metafile: true, plugins });
    const [own] = (await build({ ...options, packages: "external" })).outputFiles;
    const code = own?.text ?? "";
    noteInputs(metafile, absentPackages, source, loader);

    const offer = offerOf(code);
    const warn = (message: string, help: string) =>
      diagnostics.add("runtime-module-differs", startOf(source), { message, help });
    for (const name of [...absentPackages].sort())
      warn(
        `\`${name}\` is not installed, so the script will not hold it.`,
        "Install it, or the code that imports it fails when it runs.",
      );
    if (
      /\b(import\.meta\.(url|dirname|filename)|__dirname|__filename)\b(?<!createRequire\d*\(import\.meta\.url)/.test(
        code,
      )
    )
      warn(
        "In a script, this module's own path is the script's.",
        "Import the files that it needs, or read them from the working folder.",
      );
    if (offer.fault) {
      const help = "Write `export default { tools: { … } }`. docs/extending.md has the rest.";
      diagnostics.add("invalid-runtime-module", startOf(source), {
        message: `This is no runtime module: ${offer.fault}.`,
        help,
      });
    }
    const isNamed = (name: string) => new RegExp(`\\b${name}\\b`).test(code);
    const runtime = {
      path: realPath(resolve(path)),
      absentPackages: [...absentPackages].sort(),
      providers: isNamed("createDefaultRuntime") ? [...PROVIDERS.keys()].filter(isNamed) : [],
      importsSdks: Object.keys(metafile.inputs).some((file) => SDK.test(file)),
      usesServers: isNamed("createMcp(Http)?ClientPlugin") || offer.tools.isOpen,
      usesComposio: isNamed("createComposioClientPlugin"),
    };
    return { source, offer, runtime };
  } catch (error) {
    for (const message of messagesOf(error)) {
      const wording = importProblem(message) ?? { message: message.text, help: "This cannot be bundled." };
      diagnostics.add("invalid-runtime-module", placeOf(message, source), wording);
    }
    return undefined;
  }
}

/** Under Node, a package that is imported on demand is missed only once it is needed. So it is here. */
function onDemand(absent: Set<string>): Plugin {
  const asked = Symbol("asked");
  return {
    name: "on-demand",
    setup(bundler) {
      bundler.onResolve({ filter: /./ }, async ({ path, kind, importer, resolveDir, pluginData }) => {
        if (kind !== "dynamic-import" || pluginData === asked) return undefined;
        // wfc's own SDKs, which have nothing to report.
        if (importer.startsWith(inRuntime())) return { external: true };
        if (!isPackage(path)) return undefined;
        const { errors } = await bundler.resolve(path, { kind, importer, resolveDir, pluginData: asked });
        if (errors.length === 0) return undefined;
        absent.add(path);
        return { external: true };
      });
    },
  };
}

function noteInputs({ inputs }: Metafile, absent: Set<string>, source: Source, loader: Loader): void {
  for (const [name, { imports }] of Object.entries(inputs)) {
    const file = resolve("/", name);
    if (file.startsWith(inRuntime()) || !loader.exists(pathFrom(source, file))) continue;
    loader.files.add(file);
    // Installing a package, or another version of it, can change what an import means while no file that was read does.
    for (const { path, original = path, external } of imports) {
      if (!isPackage(original) || (external && !absent.has(path)) || Object.hasOwn(ownPackages(), original)) continue;
      const packageName = /^(@[^/]+\/)?[^/]+/.exec(original)?.[0] ?? original;
      for (let folder = file; folder !== dirname(folder); folder = dirname(folder)) {
        const manifest = join(dirname(folder), "node_modules", packageName, "package.json");
        if (!loader.exists(manifest)) continue;
        loader.consulted.read.add(manifest);
        break;
      }
    }
  }
}
