// The edges between nodes, and the order that follows from them.
import { suggest } from "../../diagnostics/define.js";
import type { Diagnostics } from "../../diagnostics/diagnostics.js";
import type { Name, Span } from "../../ir/source.js";
import { type FlowNode, withBodies } from "./outline.js";

export interface Edge {
  from: FlowNode;
  span: Span;
}

export interface Inputs {
  edges: Map<string, Edge>;
  /** Some could not be read, so one that seems to be missing may be among them. */
  hasGaps: boolean;
}

export class Graph {
  readonly nodes: FlowNode[];
  private readonly byId = new Map<string, FlowNode>();
  private readonly inputs = new Map<FlowNode, Inputs>();

  constructor(
    readonly top: Map<string, FlowNode>,
    private readonly diagnostics: Diagnostics,
  ) {
    this.nodes = withBodies(top);
    for (const node of [...top.values(), ...this.nodes.filter(({ loop }) => loop)]) this.register(node);
    for (const node of this.nodes) this.inputs.set(node, this.readInputs(node));
  }

  /** At any depth. */
  find(id: string): FlowNode | undefined {
    return this.byId.get(id);
  }

  inputsOf(node: FlowNode): Inputs {
    return this.inputs.get(node) ?? { edges: new Map(), hasGaps: false };
  }

  /**
   * Sorts by level and then by ID, counting only edges among `nodes`.
   * An edge that closes a cycle is reported, and cut.
   */
  inOrder(nodes: FlowNode[]): FlowNode[] {
    const members = new Set(nodes);
    const levels = new Map<FlowNode, number>();
    const edgesOf = (node: FlowNode) => [...this.inputsOf(node).edges.values()].filter(({ from }) => members.has(from));
    // A long chain would overflow the call stack, so the search keeps its own.
    for (const start of nodes) {
      const trail = levels.has(start) ? [] : [start];
      const open = new Set(trail);
      for (let node = trail.at(-1); node; node = trail.at(-1)) {
        const edges = edgesOf(node);
        const next = edges.find(({ from }) => !levels.has(from));
        if (!next) {
          levels.set(
            node,
            edges.reduce((level, { from }) => Math.max(level, (levels.get(from) ?? 0) + 1), 0),
          );
          trail.pop();
        } else if (open.has(next.from)) this.cut(node, next, trail.slice(trail.indexOf(next.from)));
        else {
          trail.push(next.from);
          open.add(next.from);
        }
      }
    }
    return nodes.toSorted(
      (a, b) => (levels.get(a) ?? 0) - (levels.get(b) ?? 0) || (a.name.text < b.name.text ? -1 : 1),
    );
  }

  private cut(node: FlowNode, { from, span }: Edge, cycle: FlowNode[]): void {
    this.diagnostics.add("invalid-needs", span, {
      message: `These nodes are inputs of one another, in a cycle: ${[node, ...cycle].map(({ name }) => name.text).join(" → ")}.`,
      help: node.loop
        ? `Remove one of these inputs. What a later node left in the last iteration is in \`{{run_dir}}/<its ID>\`.`
        : "Remove one of these inputs. To repeat nodes, put them in a `loop`.",
    });
    const inputs = this.inputsOf(node);
    inputs.edges.delete(from.name.text);
    inputs.hasGaps = true;
  }

  private register(node: FlowNode): void {
    const { text: name, span } = node.name;
    const first = this.byId.get(name);
    const note = first && { span: first.name.span, label: "also named here" };
    if (!first) this.byId.set(name, node);
    else if (!first.loop) this.diagnostics.add("duplicate-name", span, { what: "node", name }, note);
    else {
      const message = `Another loop has a node \`${name}\` too, and each sees the files that the other left.`;
      this.diagnostics.add("format-advice", span, { message, help: "Rename one of them." }, note);
    }
  }

  private readInputs(node: FlowNode): Inputs {
    const { fields } = node;
    const items = fields.items("inputs");
    const inputs: Inputs = { edges: new Map(), hasGaps: !items && fields.given("inputs") !== undefined };
    for (const item of items ?? []) {
      const name = fields.quoted("inputs", item);
      const from = name && this.resolve(node, name);
      if (from) inputs.edges.set(name.text, { from, span: name.span });
      else inputs.hasGaps = true;
    }
    return inputs;
  }

  private resolve(node: FlowNode, { text: id, span }: Name): FlowNode | undefined {
    const refuse = (message: string, help: string) =>
      void this.diagnostics.add("invalid-needs", span, { message, help });
    const { loop } = node;
    const siblings = loop?.body ?? this.top;
    const outer = loop && this.inputsOf(loop);
    const input = siblings.get(id) ?? outer?.edges.get(id)?.from;
    if (input === node) return refuse(`\`${id}\` is an input of itself.`, "Remove it from `inputs`.");
    if (input?.runOn && !node.runOn && !loop) {
      return refuse(
        `\`${id}\` has \`run_on\`, so it runs after \`${node.name.text}\` and cannot be its input.`,
        `Give \`${node.name.text}\` a \`run_on\` too, or remove the input.`,
      );
    }
    if (input || outer?.hasGaps) return input;

    const elsewhere = this.byId.get(id);
    if (!elsewhere) {
      const known = [...siblings.keys(), ...(outer?.edges.keys() ?? [])].filter((name) => name !== node.name.text);
      return refuse(`No node is named \`${id}\`.`, suggest(id, known, "Declare it, or remove the input."));
    }
    if (elsewhere === loop) return refuse(`\`${id}\` is the loop that this node is in.`, "Remove it from `inputs`.");
    if (loop && (!elsewhere.loop || elsewhere.loop === loop.loop)) {
      return refuse(
        `\`${id}\` is outside the loop \`${loop.name.text}\`, and not among the loop's \`inputs\`.`,
        `Add it to the \`inputs\` of \`${loop.name.text}\`.`,
      );
    }
    const around = elsewhere.loop?.name.text;
    return refuse(
      `\`${id}\` is inside the loop \`${around}\`, so only the nodes beside it can name it.`,
      `Make \`${around}\` the input, and read \`{{run_dir}}/${id}\`.`,
    );
  }
}
