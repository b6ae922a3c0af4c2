// How a value goes into a URL depends on what it says, so one that holds a reference is put there by the activity.
// The workflow's bundle has these in place of the real ones.
import { OPEN } from "../../journal/payloads.js";
import { serviceCall as describeCall } from "../../services/step.js";
import { webAddress as joinAddress } from "../../services/url.js";
import { field } from "../../values.js";
import { postpone } from "../recipes.js";

class LateAddress {
  constructor(readonly shown: string) {}
}

export function webAddress(written: TemplateStringsArray, ...values: string[]): string | LateAddress {
  if (!values.some((value) => value.includes(OPEN))) return joinAddress(written, ...values);
  return postpone(new LateAddress(String.raw({ raw: written }, ...values)), "webAddress", [written, ...values]);
}

/** The journal has such a URL with its values as they are. */
export const serviceCall: typeof describeCall = (remote, args, validators) => {
  const url: unknown = field(args, "url");
  return describeCall(remote, url instanceof LateAddress ? { ...args, url: url.shown } : args, validators);
};
