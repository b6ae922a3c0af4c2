import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import type { Payload, PayloadCodec, SerializationContext } from "@temporalio/common";
import { Refusal } from "../errors.js";
import { Blobs } from "../journal/blobs.js";
import { OWNER_ONLY_FILE, OWNER_ONLY_FOLDER } from "../journal/disk.js";
import { journalFile, locateRun } from "../journal/runs.js";

/** As many payloads of this size as a run has activities at once fit into the 4 MB of one gRPC message. */
const LARGEST_IN_HISTORY = 8 * 1024;
const [JSON_ENCODING, FILE_ENCODING] = ["json/plain", "wfc/file"];

export const DEFAULT_SHARED_FOLDER = ".wfc/temporal";

export const folderOf = (runsDir: string, runId: string): string => locateRun("", { runId, runsDir }).folder;

export function assertShared(folder: string): void {
  if (existsSync(journalFile(folder))) return;
  throw new Refusal(`The run is not in ${folder}. All workers and clients need one shared folder as their --runs-dir.`);
}

const textOf = (bytes: Uint8Array | null | undefined) => new TextDecoder().decode(bytes ?? undefined);
const payloadOf = (encoding: string, text: string): Payload => ({
  metadata: { encoding: Buffer.from(encoding) },
  data: Buffer.from(text),
});

/** Keeps large payloads in their run's folder, named by their content, and leaves the name in the history. */
export class SharedFolderCodec implements PayloadCodec {
  constructor(private readonly runsDir: string) {}

  async encode(payloads: Payload[], context?: SerializationContext): Promise<Payload[]> {
    const run = context?.type === "nexus" ? undefined : context?.workflowId;
    return payloads.map((payload) => {
      const isLarge = (payload.data?.length ?? 0) > LARGEST_IN_HISTORY;
      if (!isLarge || run === undefined || textOf(payload.metadata?.encoding) !== JSON_ENCODING) return payload;
      const folder = folderOf(this.runsDir, run);
      // Large inputs come before the journal, and a folder without one is never taken for a run's.
      if (mkdirSync(folder, { recursive: true, mode: OWNER_ONLY_FOLDER }))
        writeFileSync(journalFile(folder), "", { flag: "a", mode: OWNER_ONLY_FILE });
      assertShared(folder);
      const name = new Blobs(folder, randomUUID()).store(textOf(payload.data));
      return payloadOf(FILE_ENCODING, JSON.stringify({ run, name }));
    });
  }

  async decode(payloads: Payload[]): Promise<Payload[]> {
    return payloads.map((payload) => {
      if (textOf(payload.metadata?.encoding) !== FILE_ENCODING) return payload;
      const { run, name }: { run: string; name: string } = JSON.parse(textOf(payload.data));
      const folder = folderOf(this.runsDir, run);
      assertShared(folder);
      return payloadOf(JSON_ENCODING, String(new Blobs(folder).load(name)));
    });
  }
}
