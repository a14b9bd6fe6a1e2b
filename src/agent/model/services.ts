import type { PolicyCheck } from "../../approvals/policy.ts";
import type { Services } from "../../flows/services.ts";
import type { Hooks } from "../../hooks/hooks.ts";
import type { ToolServers } from "../tools/mcp-servers.ts";

/** What a turn needs beyond what every step has. */
export interface AgentServices extends Services {
  hooks: Hooks;
  toolServers: ToolServers;
  /** The gate's checks, which tool calls pass just as effects do. */
  checks: PolicyCheck[];
}
