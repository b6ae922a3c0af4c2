// What programs import as "wfc/integrations". It stands apart, so that other builds need not read the MCP SDK.

export { composio, composioTool } from "./composio/tool.js";
export { runtimeModule } from "./extensions/module.js";
export { moduleModel, moduleTool, replaceable } from "./extensions/steps.js";
export { mcpServers } from "./mcp/connections.js";
export { httpServer, stdioServer } from "./mcp/declared.js";
export { mcpTool } from "./mcp/tool.js";
