import type { Json } from "../../base/json";
import type { Span } from "../../base/span";
import { constantOf, NotConstant, NotEvaluated, toBoolean, toText } from "./constant";
import { childOf, childrenOf, type HclNode, parseHcl, spanOf } from "./parse";
import { faultAt, firstSyntaxError, type HclFault } from "./syntax-errors";

export interface TerraformVariable {
  readonly name: string;
  /** As written, such as `list(string)`, but without the quotes of Terraform 0.11. */
  readonly type?: string;
  readonly description?: string;
  readonly default?: Json;
  /** It has no `default`, not even `null`. */
  readonly required: boolean;
  /** Of the name. */
  readonly span: Span;
}

export interface TerraformVariables {
  /** As many as could be read. Of two with one name, the last. */
  readonly variables: readonly TerraformVariable[];
  readonly syntaxErrors: readonly HclFault[];
  /** Valid HCL on which KubeVela's reader gives up. */
  readonly refusals: readonly HclFault[];
}

const labelCounts = new Map(
  Object.entries({ terraform: 0, variable: 1, output: 1, provider: 1, module: 1, resource: 2, data: 2 }),
);

/** The input variables of a Terraform module, as KubeVela reads them. */
export function readVariables(hcl: string): TerraformVariables {
  const root = parseHcl(hcl);
  const error = firstSyntaxError(hcl, root);
  const variables = new Map<string, TerraformVariable>();
  const refusals: HclFault[] = [];
  for (const node of childrenOf(childOf(root, "Body"), "Block")) {
    const block = new Block(node, refusals);
    if (!block.checkLabels()) continue;
    if (block.type === "variable") {
      const variable = readVariable(block);
      variables.set(variable.name, variable);
    } else if (block.type === "output") {
      // Outputs are no part of the schema, but a faulty one prevents it.
      block.read("description", toText);
      block.read("sensitive", toBoolean);
    }
  }
  return {
    variables: [...variables.values()],
    syntaxErrors: error ? [error] : [],
    refusals: error ? [] : refusals,
  };
}

function readVariable(block: Block): TerraformVariable {
  const type = block.argument("type");
  return {
    ...block.label(),
    type: type && stringOrSource(type),
    description: block.read("description", toText),
    default: block.read("default", (value) => value),
    required: block.argument("default") === undefined,
  };
}

/** A top-level block. What KubeVela could not read of it goes to `refusals`. */
class Block {
  readonly type: string;

  constructor(
    private readonly node: HclNode,
    private readonly refusals: HclFault[],
  ) {
    this.type = node.children[0]?.text ?? "";
  }

  checkLabels(): boolean {
    const found = childrenOf(this.node, "BlockLabel").length;
    const expected = labelCounts.get(this.type) ?? found;
    if (found === expected) return true;
    const labels = ["no label", "one label", "two labels"][expected];
    this.refusals.push(
      faultAt(this.node.children[0] ?? this.node, `A \`${this.type}\` block takes ${labels}.`),
    );
    return false;
  }

  label(): { name: string; span: Span } {
    const label = childOf(this.node, "BlockLabel") ?? this.node;
    return { name: stringOrSource(label), span: spanOf(label) };
  }

  argument(name: string): HclNode | undefined {
    const attributes = childrenOf(childOf(this.node, "Body"), "Attribute");
    const attribute = attributes.find(({ children }) => children[0]?.text === name);
    return childOf(attribute, "Expression");
  }

  read<T>(name: string, convert: (value: Json) => T): T | undefined {
    const expression = this.argument(name);
    if (!expression) return undefined;
    try {
      return convert(constantOf(expression));
    } catch (error) {
      if (error instanceof NotEvaluated) return undefined;
      if (!(error instanceof NotConstant)) throw error;
      const message = `The \`${name}\` of \`${this.label().name}\` must be a constant, but it ${error.message}.`;
      this.refusals.push(faultAt(expression, message));
      return undefined;
    }
  }
}

function stringOrSource(node: HclNode): string {
  try {
    return toText(constantOf(node));
  } catch (error) {
    if (error instanceof NotConstant || error instanceof NotEvaluated) return node.text;
    throw error;
  }
}
