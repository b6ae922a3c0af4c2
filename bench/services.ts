import { againstNode, type Figure, type Row, sizeOf } from "./rows.js";
import type { Stage } from "./stage.js";
import { markdown } from "./workloads.js";

const POST = markdown("", [
  'step post type=tool {\n  tool: slack.post_message\n  with: { channel: C1, text: "Done." }\n}',
]);

async function oneCall(stage: Stage): Promise<Figure[]> {
  const url = await stage.server({ ok: true, ts: "1.2", channel: "C1" });
  const job = await stage.script(POST, { SLACK_API_URL: url, SLACK_BOT_TOKEN: "xoxb-benchmark" });
  return [...(await againstNode(stage, job, 2.5)), sizeOf(job)];
}

export const SERVICE_ROWS: Row[] = [["script: one service call", oneCall]];
