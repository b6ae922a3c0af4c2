// Slack's Web API, which has no versions. Requests and replies have the types of its own client.
import type {
  Block,
  ChatPostMessageArguments,
  ChatPostMessageResponse,
  ConversationsHistoryArguments,
  ConversationsHistoryResponse,
  WebAPICallResult,
} from "@slack/web-api";
import { argumentError } from "../errors.js";
import { field } from "../values.js";
import { cursorIf, readPages } from "./paging.js";
import type { Reply } from "./reply.js";
import { type Service, serviceTool } from "./service.js";
import { kindOfStatus, type Trouble } from "./trouble.js";

type Answer = ChatPostMessageResponse & WebAPICallResult;

/** Slack cuts a longer text short, and reports success. */
const LONGEST_TEXT = 40_000;
/** The most that Slack recommends. */
const LARGEST_PAGE = 200;

const SLACK: Service = {
  keyVariable: "SLACK_BOT_TOKEN",
  urlVariable: "SLACK_API_URL",
  url: "https://slack.com/api",
  headers: (token) => ({ authorization: `Bearer ${token}` }),
  diagnose,
};

const ADVICE: Record<string, string> = {
  not_in_channel: "Invite the app to the channel.",
  channel_not_found: "Give the channel's ID, such as C0123456789, and invite the app if it is private.",
};

/** Slack's errors come with status 200, all but the rate limit. */
function diagnose({ status, json }: Reply): Trouble | undefined {
  if (field(json, "ok") !== false) return undefined;
  const { error = "", needed, response_metadata: more } = json as Answer;
  const details = [needed && `It needs the scope ${needed}.`, field(ADVICE, error), ...(more?.messages ?? [])];
  const message = [error, ...details].filter(Boolean).join("\n");
  return { kind: status < 300 ? kindOfError(error) : kindOfStatus(status), message };
}

function kindOfError(error: string): Trouble["kind"] {
  if (/^(rate_?limited|request_timeout|team_added_to_org)$/.test(error)) return "busy";
  // Slack says of the first two that part of the operation may have succeeded.
  if (/^(internal_error|fatal_error|service_unavailable)$/.test(error)) return "broken";
  return /auth|token|missing_scope|account_inactive/.test(error) ? "denied" : "refused";
}

export const slackPostMessage = /* @__PURE__ */ serviceTool(
  SLACK,
  "slack.post_message",
  "remote",
  async ({ channel, text, blocks }: { channel: string; text: string; blocks?: unknown[] }, api) => {
    const { length } = [...text];
    if (length > LONGEST_TEXT)
      throw argumentError(`\`text\` has ${length} characters, and Slack would cut it off after ${LONGEST_TEXT}.`);
    const body: ChatPostMessageArguments = { channel, text, blocks: blocks as Block[] | undefined };
    const { json } = await api.send<Answer>("POST", "/chat.postMessage", { body });
    for (const warning of json.response_metadata?.warnings ?? [])
      api.call.context.notice?.(`got Slack's warning ${warning}.`);
    return { ok: json.ok, ts: json.ts, channel: json.channel ?? channel };
  },
);

export const slackGetChannelHistory = /* @__PURE__ */ serviceTool(
  SLACK,
  "slack.get_channel_history",
  "none",
  async ({ channel, limit }: { channel: string; limit?: number }, api) => {
    const readPage = async (cursor: string | undefined, wanted: number) => {
      const query = { channel, cursor, limit: Math.min(wanted, LARGEST_PAGE) } satisfies ConversationsHistoryArguments;
      const { json } = await api.send<Required<ConversationsHistoryResponse>>("GET", "/conversations.history", {
        query,
      });
      // A page may be short, or empty, and still not be the last.
      const after = json.response_metadata?.next_cursor;
      const next = cursorIf(json.has_more || Boolean(after), after);
      return { items: json.messages.map(({ ts, text = "", user }) => ({ ts, text, user })), next };
    };
    return { messages: (await readPages(api.call, readPage, limit)).items };
  },
);
