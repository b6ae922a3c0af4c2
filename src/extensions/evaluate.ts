// Works out as much of a module's exports as its text tells. Nothing is run, and whatever is in doubt is `UNKNOWN`.
import { type AnyNode, type Function as FunctionNode, type Pattern, type Program, parse } from "acorn";
import { ancestor } from "acorn-walk";

export const UNKNOWN = Symbol("unknown");

export class Routine {
  /** Absent for one whose code is not at hand. */
  constructor(readonly call?: (args: Value[]) => Value) {}
}

export class Fields {
  constructor(
    readonly known = new Map<string, Value>(),
    /** It may have further fields. */
    public isOpen = false,
  ) {}

  static of(fields: Record<string, Value>): Fields {
    return new Fields(new Map(Object.entries(fields)));
  }

  /** As a spread does. A field that something unknown may have replaced is still taken as it was written. */
  add(other: Value): this {
    if (other instanceof Fields) for (const [key, value] of other.known) this.known.set(key, value);
    this.isOpen ||= other === UNKNOWN || (other instanceof Fields && other.isOpen);
    return this;
  }
}

/** An array that has `UNKNOWN` in it may have any number of items there. */
export type Value = string | number | boolean | null | undefined | typeof UNKNOWN | Routine | Fields | Value[];

export function fieldOf(owner: Value, key: string): Value {
  if (!(owner instanceof Fields)) return owner === undefined ? undefined : UNKNOWN;
  return owner.known.has(key) || !owner.isOpen ? owner.known.get(key) : UNKNOWN;
}

/** The value as plain data, if all of it is known. */
export function dataOf(value: Value): unknown {
  if (value instanceof Routine || (value instanceof Fields && value.isOpen)) return UNKNOWN;
  if (typeof value !== "object" || value === null) return value;
  const parts = [...(Array.isArray(value) ? value.entries() : value.known)].map(([key, part]) => [key, dataOf(part)]);
  if (parts.some(([, part]) => part === UNKNOWN)) return UNKNOWN;
  return Array.isArray(value) ? parts.map(([, part]) => part) : Object.fromEntries(parts);
}

/** Ends a recursion, or helpers that call each other without end. */
const MOST_CALLS = 10_000;
const DEEPEST_CALL = 20;

const GLOBALS: Record<string, Value> = {
  undefined,
  Object: new Fields(
    new Map([
      ["keys", new Routine(([of]) => (of instanceof Fields && !of.isOpen ? [...of.known.keys()] : UNKNOWN))],
      ["freeze", new Routine(([value]) => value)],
    ]),
    true,
  ),
};

type Scope = Map<string, () => Value>;

/**
 * `code` is one ES module, in which no inner name hides an outer one.
 * `imported` gives what it takes from elsewhere.
 */
export function evaluateExports(code: string, imported: (from: string, name: string) => Value): Fields {
  return new Evaluator(parse(code, { ecmaVersion: "latest", sourceType: "module" }), imported).exports();
}

class Evaluator {
  private readonly top: Scope = new Map();
  private readonly changed: Set<string>;
  private readonly calls = { made: 0, open: 0 };

  constructor(
    private readonly program: Program,
    private readonly imported: (from: string, name: string) => Value,
  ) {
    this.changed = changedNames(program);
    this.declare(program.body, this.top);
  }

  exports(): Fields {
    for (const name of this.changed) this.top.get(name)?.();
    const exports = new Fields();
    for (const node of this.program.body) {
      if (node.type === "ExportAllDeclaration") exports.isOpen = true;
      if (node.type === "ExportDefaultDeclaration")
        exports.known.set("default", this.value(node.declaration, this.top));
      if (node.type !== "ExportNamedDeclaration") continue;
      for (const { local, exported } of node.specifiers)
        exports.known.set(nameOf(exported), node.source ? UNKNOWN : this.value(local, this.top));
    }
    return exports;
  }

  private declare(statements: AnyNode[], scope: Scope): void {
    for (const node of statements) {
      if (node.type === "FunctionDeclaration" && node.id) this.bind(node.id, () => this.value(node, scope), scope);
      else if (node.type === "VariableDeclaration")
        for (const { id, init } of node.declarations)
          this.bind(id, () => (init ? this.value(init, scope) : UNKNOWN), scope);
      else if (node.type === "ImportDeclaration") {
        for (const part of node.specifiers) {
          if (part.type !== "ImportSpecifier") continue;
          this.bind(part.local, () => this.imported(String(node.source.value), nameOf(part.imported)), scope);
        }
      }
    }
  }

  /** A name that this leaves out reads as unknown. */
  private bind(pattern: Pattern, compute: () => Value, scope: Scope): void {
    if (pattern.type === "AssignmentPattern")
      this.bind(pattern.left, () => orElse(compute(), () => this.value(pattern.right, scope)), scope);
    else if (pattern.type === "ObjectPattern") {
      for (const part of pattern.properties) {
        if (part.type === "Property" && !part.computed)
          this.bind(part.value, () => fieldOf(compute(), nameOf(part.key)), scope);
      }
    } else if (pattern.type === "Identifier") {
      const { name } = pattern;
      scope.set(name, () => {
        scope.set(name, () => UNKNOWN); // While it is worked out, for a value that leads back to itself.
        const value = this.changed.has(name) ? open(compute()) : compute();
        scope.set(name, () => value);
        return value;
      });
    }
  }

  private value(node: AnyNode, scope: Scope): Value {
    const of = (inner: AnyNode) => this.value(inner, scope);
    switch (node.type) {
      case "Literal":
        return node.regex || node.bigint ? UNKNOWN : (node.value as Value);
      case "TemplateLiteral": {
        const parts = node.expressions.map(of);
        const isText = parts.every((part) => typeof part === "string" || typeof part === "number");
        return isText
          ? node.quasis.map(({ value }, index) => `${value.cooked}${parts[index] ?? ""}`).join("")
          : UNKNOWN;
      }
      case "UnaryExpression": {
        const operand = of(node.argument);
        if (node.operator === "void") return undefined;
        return node.operator === "-" && typeof operand === "number" ? -operand : UNKNOWN;
      }
      case "Identifier": {
        const read = scope.get(node.name) ?? this.top.get(node.name);
        return read ? read() : Object.hasOwn(GLOBALS, node.name) ? GLOBALS[node.name] : UNKNOWN;
      }
      case "AwaitExpression":
        return of(node.argument);
      case "ArrayExpression":
        return this.list(node.elements, scope);
      case "ObjectExpression":
        return node.properties.reduce((fields, part) => {
          if (part.type === "SpreadElement") return fields.add(of(part.argument));
          const key = part.computed ? of(part.key) : nameOf(part.key);
          if (typeof key !== "string") return fields.add(UNKNOWN);
          return fields.add(new Fields(new Map([[key, part.kind === "init" ? of(part.value) : UNKNOWN]])));
        }, new Fields());
      case "MemberExpression": {
        const key = node.computed ? of(node.property) : nameOf(node.property);
        return typeof key === "string" ? fieldOf(of(node.object), key) : UNKNOWN;
      }
      case "FunctionDeclaration":
      case "FunctionExpression":
      case "ArrowFunctionExpression":
        return new Routine((args) => this.call(node, args, scope));
      case "CallExpression": {
        const callee = of(node.callee);
        return callee instanceof Routine && callee.call ? callee.call(this.list(node.arguments, scope)) : UNKNOWN;
      }
      default:
        return UNKNOWN;
    }
  }

  private list(items: (AnyNode | null)[], scope: Scope): Value[] {
    return items.flatMap((item): Value[] => {
      if (item?.type !== "SpreadElement") return [item ? this.value(item, scope) : undefined];
      const spread = this.value(item.argument, scope);
      return Array.isArray(spread) ? spread : [UNKNOWN];
    });
  }

  /** Follows a function that only declares things and then returns. */
  private call({ params, body }: FunctionNode, args: Value[], around: Scope): Value {
    const statements = body.type === "BlockStatement" ? body.body : [];
    const last = statements.at(-1);
    const result = body.type !== "BlockStatement" ? body : last?.type === "ReturnStatement" ? last.argument : undefined;
    const isPlain = statements.slice(0, -1).every(({ type }) => /^(Variable|Function)Declaration$/.test(type));
    if (!result || !isPlain || ++this.calls.made > MOST_CALLS || this.calls.open > DEEPEST_CALL) {
      open(args);
      return UNKNOWN;
    }
    const scope: Scope = new Map(around === this.top ? [] : around);
    for (const [index, param] of params.entries()) this.bind(param, () => args[index], scope);
    this.declare(statements, scope);
    this.calls.open++;
    const value = this.value(result, scope);
    this.calls.open--;
    return value;
  }
}

const orElse = (value: Value, fallback: () => Value): Value => (value === undefined ? fallback() : value);

const nameOf = (node: AnyNode): string =>
  node.type === "Identifier" || node.type === "PrivateIdentifier" ? node.name : String(Reflect.get(node, "value"));

/** Other code may change the value, so it may come to have more than is written. */
function open(value: Value): Value {
  if (Array.isArray(value) && value.at(-1) !== UNKNOWN) value.push(UNKNOWN);
  else if (value instanceof Fields && !value.isOpen) value.isOpen = true;
  else return value;
  for (const part of Array.isArray(value) ? value : value.known.values()) open(part);
  return value;
}

/** The variables that are assigned to or into, or that a call made only for its effect is given. */
function changedNames(program: Program): Set<string> {
  const names = new Set<string>();
  const note = (node: AnyNode): void => {
    if (node.type === "MemberExpression") note(node.object);
    else if (node.type === "Identifier") names.add(node.name);
  };
  ancestor(program, {
    AssignmentExpression: ({ left }) => note(left),
    CallExpression({ callee, arguments: args }, _, ancestors) {
      const user = ancestors.findLast(({ type }, index) => index < ancestors.length - 1 && type !== "AwaitExpression");
      const isAssign =
        callee.type === "MemberExpression" && /^(assign|push|defineProperty)$/.test(nameOf(callee.property));
      if (!isAssign && !/^(ExpressionStatement|LogicalExpression)$/.test(user?.type ?? "")) return;
      if (callee.type === "MemberExpression") note(callee.object);
      for (const arg of args) note(arg);
    },
  });
  return names;
}
