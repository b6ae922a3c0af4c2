// The placeholders in the `url` of an `http.request`.
import { argumentError } from "../errors.js";

const SCHEME = /^https?:\/\//i;
/** What would end a path, lead out of it, or be dropped from it. */
const MORE_THAN_PATH = /[?#%\\\p{Cc}]|\s$|(^|\/)\.\.?(\/|$)/u;
const DOT_SEGMENT = /\/\.\.?(?=\/|$)/g;

/** What a command printed ends in a newline, which is no part of an ID or a port. */
const bare = (value: string) => value.replace(/\r?\n$/, "");
const encoded = (value: string) => (/^[\w.~-]*$/.test(bare(value)) ? bare(value) : encodeURIComponent(value));

/**
 * A template tag. The values before the first `/`, `?` or `#` that the author wrote make the base, and any later
 * one is text. A value is inserted as it is, or else encoded as a whole: those are the spellings in which a secret is
 * recognised.
 */
export function webAddress(written: TemplateStringsArray, ...values: string[]): string {
  let [own, url] = [written[0] ?? "", written[0] ?? ""];
  for (const [index, value] of values.entries()) {
    const after = written[index + 1] ?? "";
    const isPastBase = /[/?#]/.test(own.replace("://", "")) || url.includes("?");
    url += (isPastBase ? asText(url, value, after) : inBase(url, value, after)) + after;
    own += after;
  }
  return url;
}

function asText(before: string, value: string, after: string): string {
  if (/[?#]/.test(before)) return encoded(value);
  const inserted = MORE_THAN_PATH.test(bare(value)) ? encoded(value) : bare(value);
  // No spelling of `..` stays text in a path.
  const dotsWith = (middle: string) => (before + middle + after).split(/[?#]/)[0]?.match(DOT_SEGMENT)?.length ?? 0;
  if (dotsWith(inserted) > dotsWith("x"))
    throw argumentError(`A value in the path of \`url\` cannot be ${JSON.stringify(value)}.`);
  return inserted;
}

/** A value may name the host, or fill in a part of its name, but not lead away from one that is named already. */
function inBase(before: string, value: string, after: string): string {
  const host = before.replace(SCHEME, "");
  if (host === before || /[/?#]/.test(host)) return value;
  const isLast = /^([/?#]|$)/.test(after);
  if (isLast && (host === "" || /^[/?]/.test(value))) return value;
  if (isLast && /\w$/.test(host) && /\D/.test(bare(value)))
    throw argumentError("A value that follows the host in `url` must begin with / or ?.");
  return encoded(value);
}
