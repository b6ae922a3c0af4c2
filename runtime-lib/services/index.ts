export * from "./github.js";
export * from "./linear.js";
export * from "./notion.js";
export { httpRequest } from "./request.js";
export * from "./slack.js";
export { serviceCall } from "./step.js";
export { webAddress } from "./url.js";
