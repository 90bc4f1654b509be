/**
 * Works out, from the syntax, which inputs make a condition hold. This only steers the search: what it cannot
 * follow counts as no demand, and the engine shows which branches were really taken.
 */
import { type Json, type JsonObject, mergedOver, withValueAt } from "../../base/json";
import type { Scalar } from "../../cue/shapes/shape";
import type { Binary, Call, Comprehension, Expr, Node } from "../../cue/syntax/ast";
import { aliasedBy, isReference, trailOf } from "../analysis/references";
import type { Unit } from "../analysis/unit";
import { absent, both, equalTo, madeUp, type Plan, planAt } from "./plan";
import { isOptional, nameOf, type Slot } from "./slots";

/** What an input is to be like. */
export interface Goal {
  readonly plan: Plan;
  /** Merged over the sample's. */
  readonly context?: JsonObject;
}

/** Any one of them will do. None means that it cannot be. */
export type Ways = readonly Goal[];

const anyhow: Ways = [{ plan: {} }];
const limits = { ways: 6, depth: 8 };

/** The fields of `context` that differ between Applications and clusters. */
const variableContext =
  /^(name|appName|namespace|cluster|clusterVersion\.minor|app(Labels|Annotations)\..+)$/;

/** Those of them that may be absent. */
const keyedContext = /^app(Labels|Annotations)\./;

const mirrored: Readonly<Record<string, string>> = { "<": ">", "<=": ">=", ">": "<", ">=": "<=" };
const negated: Readonly<Record<string, string>> = {
  "==": "!=",
  "!=": "==",
  "<": ">=",
  "<=": ">",
  ">": "<=",
  ">=": "<",
};

export function allOf(...demands: Ways[]): Ways {
  const joined = (a: Goal, b: Goal): Goal[] => {
    const plan = both(a.plan, b.plan);
    return plan
      ? [
          {
            plan,
            context: a.context && b.context ? mergedOver(a.context, b.context) : (a.context ?? b.context),
          },
        ]
      : [];
  };
  return demands.reduce(
    (ways, more) => ways.flatMap((a) => more.flatMap((b) => joined(a, b))).slice(0, limits.ways),
    anyhow,
  );
}

export function waysAt(slot: Slot, ...plans: (Plan | undefined)[]): Ways {
  return plans.flatMap((each) => planAt(slot, each) ?? []).map((plan) => ({ plan }));
}

export class Conditions {
  private depth = 0;

  constructor(
    private readonly unit: Unit,
    private readonly slots: readonly Slot[],
  ) {}

  /** The slots that an expression may read. Inside a helper, only its declared type says which. */
  slotsOf(node: Expr): Slot[] {
    if (node.kind === "parenthesised") return this.slotsOf(node.value);
    if (!isReference(node)) return [];
    const trail = trailOf(this.unit, node);
    if (trail?.root === "parameter") {
      const step = (slots: readonly Slot[], name: string): Slot[] =>
        slots
          .flatMap(({ forms }) => forms)
          .flatMap(({ fields, entry }) =>
            name.startsWith("[") ? (entry ?? []) : fields.filter((field) => nameOf(field) === name),
          );
      return trail.steps.reduce(step, this.slots.slice(0, 1));
    }
    const declared =
      this.unit.shapes.referredTo(node)?.declarations.flatMap(({ syntax }) => syntax ?? []) ?? [];
    return this.slots.filter(({ declarations }) =>
      declarations.some(({ syntax }) => syntax && declared.includes(syntax)),
    );
  }

  /** To pass all clauses around a node, and those before it in its own comprehension. */
  reaching(node: Node): Ways {
    const { scopes } = this.unit.shapes;
    const demands: Ways[] = [];
    for (let outer = scopes.parentOf(node); outer; outer = scopes.parentOf(outer)) {
      if (outer.kind === "comprehension")
        demands.unshift(this.passing(outer.clauses.filter(({ end }) => end <= node.start)));
    }
    return allOf(...demands);
  }

  passing(clauses: Comprehension["clauses"]): Ways {
    return allOf(
      ...clauses.map((clause) => {
        if (clause.kind === "let") return anyhow;
        return clause.kind === "if" ? this.making(clause.condition, true) : this.filling(clause.source);
      }),
    );
  }

  making(node: Expr, truth: boolean): Ways {
    if (node.kind === "parenthesised") return this.making(node.value, truth);
    if (node.kind === "unary" && node.operator === "!") return this.making(node.operand, !truth);
    if (node.kind === "binary" && (node.operator === "&&" || node.operator === "||")) {
      const sides = [this.making(node.left, truth), this.making(node.right, truth)];
      return (node.operator === "&&") === truth ? allOf(...sides) : sides.flat();
    }
    if (node.kind === "binary") return this.comparing(node, truth);
    if (node.kind === "call") return truth ? this.containing(node) : anyhow;
    if (this.slotsOf(node).length > 0) return this.relating(node, "==", truth);
    return this.throughHelper(node, (value) => this.making(value, truth));
  }

  private containing({ target, args: [subject, part] }: Call): Ways {
    const [, how] = /^strings\.(HasPrefix|HasSuffix|Contains)$/.exec(this.unit.textOf(target)) ?? [];
    if (how === undefined || subject === undefined || part?.kind !== "string") return anyhow;
    const text = `${how === "HasPrefix" ? "" : "a"}${part.value}${how === "HasSuffix" ? "" : "a"}`;
    const ways = this.slotsOf(subject).flatMap((slot) => waysAt(slot, madeUp(equalTo(slot, text))));
    return ways.length > 0 ? ways : anyhow;
  }

  private comparing({ operator, left, right }: Binary, truth: boolean): Ways {
    const isMirrored = left.kind === "bottom" || constantOf(left) !== undefined;
    const [subject, other] = isMirrored ? [right, left] : [left, right];
    const written = isMirrored ? (mirrored[operator] ?? operator) : operator;
    const relation = truth ? written : negated[written];
    if (relation === undefined || !(relation in negated)) return anyhow;
    if (other.kind === "bottom") return this.existing(subject, relation === "!=");
    const constant = constantOf(other);
    if (constant === undefined) return anyhow;
    const [counted] =
      subject.kind === "call" && this.unit.textOf(subject.target) === "len" ? subject.args : [];
    return counted && typeof constant === "number"
      ? this.counting(counted, Math.max(0, nearest(relation, constant)))
      : this.relating(subject, relation, constant);
  }

  private existing(node: Expr, exists: boolean): Ways {
    const slots = this.slotsOf(node);
    if (slots.length === 0) return exists ? this.inContext(node, "true", keyedContext) : anyhow;
    if (exists) return slots.flatMap((slot) => waysAt(slot, {}));
    return slots.flatMap((slot) => (isOptional(slot) ? waysAt(slot, absent) : this.without(slot)));
  }

  /** A slot that is not optional is missing only with what it is part of. */
  private without({ parent, conditions }: Slot): Ways {
    if (parent === undefined || conditions.length > 0) return parent ? anyhow : [];
    const { slot, form } = parent;
    const others = slot.forms.filter((each) => each !== form).map((each) => ({ form: each }));
    return [...waysAt(slot, ...others), ...(isOptional(slot) ? waysAt(slot, absent) : this.without(slot))];
  }

  private relating(node: Expr, relation: string, constant: Scalar): Ways {
    const slots = this.slotsOf(node);
    const isOrdered = typeof constant === "number";
    const value = isOrdered ? nearest(relation, constant) : constant;
    if (slots.length === 0) return relation === "==" || isOrdered ? this.inContext(node, value) : anyhow;
    return slots.flatMap((slot) => {
      if (relation === "==") return waysAt(slot, equalTo(slot, value));
      if (typeof value === "boolean") return waysAt(slot, equalTo(slot, !value));
      const fitting = slot.forms.filter(({ variant: { literal } }) =>
        literal === undefined ? !isOrdered : holds(literal, relation, constant),
      );
      return waysAt(
        slot,
        isOrdered ? madeUp(equalTo(slot, value)) : undefined,
        ...fitting.map((form) => ({ form })),
      );
    });
  }

  private counting(node: Expr, length: number): Ways {
    const slots = this.slotsOf(node);
    if (slots.length === 0) return length > 0 ? this.filling(node) : anyhow;
    const entries = Array.from({ length: Math.min(length, 50) }, (): Plan => ({}));
    return slots.flatMap((slot) =>
      slot.forms.flatMap((form) => {
        if (form.entry) return waysAt(slot, { form, entries });
        const isText = form.variant.kind === "string" && form.variant.literal === undefined;
        return isText ? waysAt(slot, madeUp({ form, value: "a".repeat(Math.min(length, 300)) })) : anyhow;
      }),
    );
  }

  /** To give a loop something to visit. */
  private filling(node: Expr): Ways {
    if (node.kind !== "list")
      return this.slotsOf(node).length > 0
        ? this.counting(node, 1)
        : this.throughHelper(node, (value) => this.filling(value));
    return node.elements.flatMap((each) =>
      each.kind === "comprehension" ? this.passing(each.clauses) : anyhow,
    );
  }

  private throughHelper(node: Expr, follow: (value: Expr) => Ways): Ways {
    const binding = node.kind === "identifier" ? this.unit.shapes.scopes.resolve(node) : undefined;
    const value = binding && aliasedBy(this.unit, binding);
    if (value === undefined || this.depth >= limits.depth) return anyhow;
    this.depth++;
    const ways = follow(value);
    this.depth--;
    return ways.length > 0 ? ways : anyhow;
  }

  private inContext(node: Expr, value: Json, fields = variableContext): Ways {
    const { root, steps = [] } = trailOf(this.unit, node) ?? {};
    const isVariable = root === "context" && !this.unit.isStatus && fields.test(steps.join("."));
    if (!isVariable || steps.some((step) => step.startsWith("["))) return anyhow;
    return [{ plan: {}, context: withValueAt({}, steps, value) as JsonObject }];
  }
}

function constantOf(node: Expr): Scalar | undefined {
  if (node.kind === "string") return node.value;
  if (node.kind === "null") return null;
  if (node.kind === "bool") return node.text === "true";
  if (node.kind === "unary" && node.operator === "-") {
    const amount = constantOf(node.operand);
    return typeof amount === "number" ? -amount : undefined;
  }
  const amount = node.kind === "int" || node.kind === "float" ? Number(node.text) : NaN;
  return Number.isNaN(amount) ? undefined : amount;
}

/** The number next to `constant` that stands in this relation to it. */
function nearest(relation: string, constant: number): number {
  return constant + (relation === "<" ? -1 : relation === ">" || relation === "!=" ? 1 : 0);
}

function holds(value: Scalar, relation: string, constant: Scalar): boolean {
  if (value === constant) return relation === "<=" || relation === ">=";
  if (typeof value !== "number" || typeof constant !== "number") return relation === "!=";
  return relation === "!=" || relation.startsWith(value < constant ? "<" : ">");
}
