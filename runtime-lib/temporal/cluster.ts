import { loadClientConnectConfig } from "@temporalio/envconfig";
import { messageOf, Refusal } from "../errors.js";
import type { Meta } from "../workflow.js";
import { SharedFolderCodec } from "./codec.js";

type ConnectionOptions = ReturnType<typeof loadClientConnectConfig>["connectionOptions"];

/** Connects as Temporal's own command does: by its variables, or by a profile in its `temporal.toml`. */
export async function joinCluster<Connection>(
  { name }: Meta,
  runsDir: string,
  connect: (options: ConnectionOptions) => Promise<Connection>,
) {
  const { namespace = "default", connectionOptions } = loadClientConnectConfig();
  const address = connectionOptions.address ?? "localhost:7233";
  const connection = await connect({ ...connectionOptions, address }).catch((error: unknown) => {
    throw new Refusal(`Cannot reach Temporal at ${address}. Start it, or set TEMPORAL_ADDRESS.\n${messageOf(error)}`);
  });
  return {
    connection,
    namespace,
    taskQueue: process.env.TEMPORAL_TASK_QUEUE || `wfc-${name}`,
    dataConverter: { payloadCodecs: [new SharedFolderCodec(runsDir)] },
  };
}
