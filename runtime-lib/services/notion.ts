// Notion's API. Requests and replies have the types of its own client.
import type {
  AppendBlockChildrenParameters,
  CreatePageParameters,
  DatabaseObjectResponse,
  PageObjectResponse,
  QueryDataSourceParameters,
  QueryDataSourceResponse,
} from "@notionhq/client";
import { messageOf, StepError } from "../errors.js";
import { field } from "../values.js";
import { paragraphBatches, richText } from "./notion-blocks.js";
import { cursorIf, type Page, readPages } from "./paging.js";
import type { Reply } from "./reply.js";
import { type Service, segment, serviceTool } from "./service.js";
import { kindOfStatus, type Trouble } from "./trouble.js";

const API_VERSION = "2025-09-03";
/** The last in which a database is queried by its own ID. It refuses one that has several data sources. */
const DATABASE_QUERY_VERSION = "2022-06-28";
const SEVERAL_SOURCES = "multiple_data_sources_for_database";
const LARGEST_PAGE = 100;

const NOTION: Service = {
  keyVariable: "NOTION_TOKEN",
  urlVariable: "NOTION_API_URL",
  url: "https://api.notion.com",
  headers: (token) => ({ authorization: `Bearer ${token}`, "notion-version": API_VERSION }),
  diagnose,
};

function diagnose({ status, json }: Reply): Trouble | undefined {
  if (field(json, "object") !== "error") return undefined;
  const code = field(field(json, "additional_data"), "error_type") ?? field(json, "code");
  const isBusy = code === "conflict_error" || code === "service_overload";
  return { kind: isBusy ? "busy" : kindOfStatus(status), message: `${code}: ${field(json, "message")}` };
}

export const notionCreatePage = /* @__PURE__ */ serviceTool(
  NOTION,
  "notion.create_page",
  "remote",
  async (input: { parent_id: string; parent_type: "page" | "database"; title: string; content?: string }, api) => {
    const [first, ...rest] = paragraphBatches(input.content ?? "");
    const body: CreatePageParameters = {
      parent: input.parent_type === "database" ? { database_id: input.parent_id } : { page_id: input.parent_id },
      // Whatever a database calls its title column, that has the ID `title`.
      properties: { title: { title: richText(input.title) } },
      children: first,
    };
    const { id, url } = (await api.send<PageObjectResponse>("POST", "/v1/pages", { body })).json;
    try {
      for (const children of rest) {
        const body: Omit<AppendBlockChildrenParameters, "block_id"> = { children };
        await api.send("PATCH", `/v1/blocks/${segment("id", id)}/children`, { body });
      }
    } catch (error) {
      if (!(error instanceof StepError)) throw error;
      const message = `${error.message}\nThe page is at ${url}, without the end of its content.`;
      throw new StepError({ ...error.failure, message }, error.hints);
    }
    return { id, url };
  },
);

/** Where a query goes on. */
interface Place {
  /** Of a database with several data sources, those that are still to be read, the current one first. */
  sources?: string[];
  cursor?: string;
  /** Notion has ended a query at its limit of rows. */
  isCutOff?: boolean;
}

type Query = Omit<QueryDataSourceParameters, "data_source_id">;

export const notionQueryDatabase = /* @__PURE__ */ serviceTool(
  NOTION,
  "notion.query_database",
  "none",
  async (input: { database_id: string; filter?: Record<string, unknown>; limit?: number }, api) => {
    const database = `/v1/databases/${segment("database_id", input.database_id)}`;
    // Notion refuses an empty filter.
    const filter = Object.keys(input.filter ?? {}).length > 0 ? (input.filter as Query["filter"]) : undefined;
    let isCutOff = false;
    const query = async (place: Place, wanted: number): Promise<Page<object, Place>> => {
      const [source, ...others] = place.sources ?? [];
      const path = source ? `/v1/data_sources/${segment("id", source)}` : database;
      const headers = source ? undefined : { "notion-version": DATABASE_QUERY_VERSION };
      const body: Query = { filter, start_cursor: place.cursor, page_size: Math.min(wanted, LARGEST_PAGE) };
      const asked = { headers, body, writes: false };
      const { json } = await api.send<QueryDataSourceResponse>("POST", `${path}/query`, asked);
      isCutOff = place.isCutOff || json.request_status?.type === "incomplete";
      const cursor = cursorIf(json.has_more, json.next_cursor);
      const next = { sources: cursor ? place.sources : others, cursor, isCutOff };
      return { items: json.results, next: cursor || others.length > 0 ? next : undefined };
    };
    const begin = (wanted: number) =>
      query({}, wanted).catch(async (error) => {
        if (!messageOf(error).startsWith(SEVERAL_SOURCES)) throw error;
        const { data_sources: sources } = (await api.send<DatabaseObjectResponse>("GET", database)).json;
        return query({ sources: sources.map(({ id }) => id) }, wanted);
      });
    const readPage = (place: Place | undefined, wanted: number) => (place ? query(place, wanted) : begin(wanted));
    const { items, hasMore } = await readPages(api.call, readPage, input.limit);
    if (isCutOff && !hasMore)
      api.call.context.notice?.("has only the rows that Notion gives one query. Narrow its `filter`.");
    return { results: items, has_more: hasMore || isCutOff };
  },
);
