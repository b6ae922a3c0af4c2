import type { Diagnostics } from "../../diagnostics/diagnostics.js";
import type { Defaults } from "./defaults.js";
import type { Graph } from "./graph.js";
import type { FlowNode } from "./outline.js";
import type { Project } from "./project.js";
import type { Section } from "./section.js";

/** What is known of the whole workflow while its nodes are turned into steps. */
export class Context {
  /** The name in each `{{args.name}}` so far. */
  readonly args = new Set<string>();
  private readonly stepIds = new Map<FlowNode, string>();
  private readonly taken = new Set<string>();

  constructor(
    readonly top: Section,
    readonly project: Project,
    readonly defaults: Defaults,
    readonly graph: Graph,
    private readonly folders: ReadonlyMap<FlowNode, string>,
    readonly diagnostics: Diagnostics,
  ) {
    const owners = graph.nodes.filter((node) => graph.find(node.name.text) === node);
    for (const node of owners) this.idOf(node);
  }

  folderOf(node: FlowNode): string {
    return this.folders.get(node) ?? node.name.text;
  }

  /** The node's own ID, unless a node of another loop has that one too. */
  idOf(node: FlowNode): string {
    const id = this.stepIds.get(node) ?? this.freshId(node.name.text);
    this.stepIds.set(node, id);
    return id;
  }

  /** An ID that no step has yet. */
  freshId(wanted: string): string {
    let id = wanted;
    for (let count = 2; this.taken.has(id); count++) id = `${wanted}-${count}`;
    this.taken.add(id);
    return id;
  }
}
