const LONGEST_NOTICE = 400;

/** What the notice is about, with who or what may stand before that. */
const ACCOUNT = "(?:(?:claude|ai|codex|cursor|api|error:?|your|the|daily|weekly|monthly|opus|sonnet) )*";
const ALLOWANCE = String.raw`(?:(?:usage|weekly|daily|monthly|session|\d+-hour|spending) (?:limit|cap)|quota)`;

const PHRASES = [
  String.raw`you(?:['’]ve| have)? (?:hit|reached|exceeded) your (?:[\w-]+ ){0,3}(?:limit|cap|quota)`,
  String.raw`you(?:['’]re| are) out of (?:\w+ )?(?:usage|credits|quota)`,
  `${ACCOUNT}${ALLOWANCE} (?:has been )?(?:reached|exceeded)`,
  `${ACCOUNT}credit balance is too low`,
];

/** The phrase opens the message and is a clause by itself. "Quota exceeded errors are now retried" is an answer. */
const NOTICE = new RegExp(String.raw`^[^\w"'\`]*(?:${PHRASES.join("|")})(?:\s*(?:$|[^\w\s])| (?:for|to|until)\b)`, "i");

/** CLIs that have run out of quota say so as if it were their answer, and exit 0. */
export const isQuotaNotice = (message: string): boolean => message.length <= LONGEST_NOTICE && NOTICE.test(message);
