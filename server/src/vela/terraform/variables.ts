import type { SyntaxNode } from "@lezer/common";
import type { Json } from "../../base/json";
import type { Span } from "../../base/span";
import { constantOf, NotConstant, NotEvaluated, toBoolean, toText } from "./constant";
import { type HclFault, parseHcl, spanOf, textOf } from "./syntax";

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
  const { items, error } = parseHcl(hcl);
  const variables = new Map<string, TerraformVariable>();
  const refusals: HclFault[] = [];
  for (const node of items.filter(({ name }) => name === "Block")) {
    const block = new Block(hcl, node, refusals);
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
  return {
    ...block.label(),
    type: block.readStringOrSource("type"),
    description: block.read("description", toText),
    default: block.read("default", (value) => value),
    required: block.argument("default") === undefined,
  };
}

/** A top-level block. What KubeVela could not read of it goes to `refusals`. */
class Block {
  readonly type: string;

  constructor(
    private readonly hcl: string,
    private readonly node: SyntaxNode,
    private readonly refusals: HclFault[],
  ) {
    this.type = textOf(hcl, node.firstChild);
  }

  checkLabels(): boolean {
    const found = this.node.getChildren("BlockLabel").length;
    const expected = labelCounts.get(this.type) ?? found;
    if (found === expected) return true;
    const labels = ["no label", "one label", "two labels"][expected];
    const span = spanOf(this.node.firstChild ?? this.node);
    this.refusals.push({ span, message: `A \`${this.type}\` block takes ${labels}.` });
    return false;
  }

  label(): { name: string; span: Span } {
    const label = this.node.getChild("BlockLabel") ?? this.node;
    return { name: this.stringOrSource(label), span: spanOf(label) };
  }

  argument(name: string): SyntaxNode | undefined {
    const attributes = this.node.getChild("Body")?.getChildren("Attribute");
    const attribute = attributes?.find(({ firstChild }) => textOf(this.hcl, firstChild) === name);
    return attribute?.getChild("Expression") ?? undefined;
  }

  read<T>(name: string, convert: (value: Json) => T): T | undefined {
    const expression = this.argument(name);
    if (!expression) return undefined;
    try {
      return convert(constantOf(this.hcl, expression));
    } catch (error) {
      if (error instanceof NotEvaluated) return undefined;
      if (!(error instanceof NotConstant)) throw error;
      const message = `The \`${name}\` of \`${this.label().name}\` must be a constant, but it ${error.message}.`;
      this.refusals.push({ span: spanOf(expression), message });
      return undefined;
    }
  }

  readStringOrSource(name: string): string | undefined {
    const expression = this.argument(name);
    return expression && this.stringOrSource(expression);
  }

  private stringOrSource(node: SyntaxNode): string {
    try {
      return toText(constantOf(this.hcl, node));
    } catch (error) {
      if (error instanceof NotConstant || error instanceof NotEvaluated) return textOf(this.hcl, node);
      throw error;
    }
  }
}
