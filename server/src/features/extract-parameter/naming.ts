/** What to call a new parameter and to say of it, from the place of its literal. */
import { memberOf } from "../../cue/shapes/members";
import type { Expr, Field, Node } from "../../cue/syntax/ast";
import { fieldsNamed, labelName } from "../../cue/syntax/tree";
import { expectedShape } from "../../vela/analysis/expected";
import { ancestorsOf } from "../../vela/analysis/guards";
import { pickedName } from "../../vela/analysis/references";
import { slotOf } from "../../vela/analysis/slots";
import type { Unit } from "../../vela/analysis/unit";
import { camelCase } from "../identifiers";

export interface Naming {
  /** The best first. */
  readonly wishes: readonly string[];
  readonly usage: string;
}

/** These lead to a field, and say nothing about it. */
const structural = /^(outputs?|patch|patchOutputs|spec|template|metadata|data|stringData|value|\$params)$/;
/** These say too little by themselves. */
const vague = /^(name|value|type|key|kind|path|mode|enabled|cpu|memory|storage|number)$/;
const longestUsage = 90;

export function namingOf(unit: Unit, literal: Expr): Naming {
  const [parent] = ancestorsOf(unit, literal);
  const ofOperand = parent && asOperand(parent, literal);
  if (ofOperand) return ofOperand;
  const naming = asValue(unit, literal);
  if (parent?.kind !== "binary" || parent.operator !== "+" || literal.kind !== "string") return naming;
  const part = parent.left === literal ? "prefix" : "suffix";
  return {
    wishes: naming.wishes.map((wish) => camelCase([wish, part])),
    usage: naming.usage.replace(/^The/, `The ${part} of the`),
  };
}

/** Named after what it is used with. */
function asOperand(parent: Node, literal: Expr): Naming | undefined {
  const after = (
    other: Expr,
    words: (name: string) => [wish: string[], usage: string],
  ): Naming | undefined => {
    const name = nameOf(other);
    const [wish, usage] = name ? words(name) : [];
    return wish && usage ? { wishes: [camelCase(wish)], usage } : undefined;
  };
  if (parent.kind === "call")
    return after(parent.target, (name) => [[name, "argument"], `An argument of ${name}`]);
  if (parent.kind === "index")
    return after(parent.target, (name) => [[name, "index"], `Which of ${name} to take`]);
  if (parent.kind !== "binary") return undefined;
  const other = parent.left === literal ? parent.right : parent.left;
  if (/^[=!]~$/.test(parent.operator))
    return after(other, (name) => [[name, "pattern"], `What ${name} is matched with`]);
  if (/^[=!]=$/.test(parent.operator))
    return after(other, (name) => [["expected", name], `What ${name} is compared with`]);
  if (/^[<>]/.test(parent.operator))
    return after(other, (name) => [[name, "threshold"], `What ${name} is compared with`]);
  return undefined;
}

/** Named after the fields around it. */
function asValue(unit: Unit, literal: Expr): Naming {
  const ancestors = ancestorsOf(unit, literal);
  const [key = "value", ...outer] = ancestors.flatMap((each, index) => keyOf(each, ancestors[index - 1]));
  const field = ancestors.find((each) => each.kind === "field");
  const entry = key === "value" && field ? nameBeside(unit, field) : undefined;
  if (entry) return { wishes: [camelCase([entry]), camelCase([entry, key])], usage: `The value of ${entry}` };

  const [owner = "", next = ""] = outer.filter((each) => !structural.test(each) && each !== key);
  const short = key.split("/").at(-1) ?? key;
  if (/(labels|annotations)$/i.test(owner))
    return { wishes: [camelCase([short, singular(owner)])], usage: `The ${key} ${singular(owner)}` };

  const wishes = [[short], [owner, short], [next, owner, short]].slice(vague.test(short) ? 1 : 0);
  const whole = owner || outer.at(-1);
  const described = field?.value === literal ? kubernetesSays(unit, field) : undefined;
  return {
    wishes: wishes.map(camelCase),
    usage: described ?? `The ${key}${whole ? ` of the ${whole}` : ""}`,
  };
}

/** The key of a list names one of its elements, if the literal is inside one. */
function keyOf(node: Node, child: Node | undefined): string[] {
  if (node.kind === "let") return [node.name.name];
  const name = node.kind === "field" ? labelName(node.label)?.replace(/^[_#]+/, "") : undefined;
  return name ? [child?.kind === "list" ? singular(name) : name] : [];
}

function singular(word: string): string {
  return word.replace(/ies$/, "y").replace(/(?<=ss)es$|(?<![su])s$/, "");
}

function nameOf(node: Expr | undefined): string | undefined {
  if (node?.kind === "selector" || node?.kind === "index") return pickedName(node);
  return node?.kind === "call" ? nameOf(node.args[0]) : node?.kind === "identifier" ? node.name : undefined;
}

/** `LOG_LEVEL` in `{name: "LOG_LEVEL", value: "debug"}`. */
function nameBeside({ shapes: { scopes } }: Unit, field: Field): string | undefined {
  const struct = scopes.parentOf(field);
  if (struct?.kind !== "struct" || slotOf(struct, scopes).holder?.kind !== "list") return undefined;
  const [name] = ["name", "key"].flatMap((key) => fieldsNamed(struct.decls, key));
  return name?.value.kind === "string" ? name.value.value : undefined;
}

/** The first sentence of the field's documentation, if that is short. */
function kubernetesSays(unit: Unit, field: Field): string | undefined {
  const key = labelName(field.label) ?? "";
  const declarations = memberOf(expectedShape(unit, field), key)?.declarations ?? [];
  const doc = declarations.find(({ api }) => api)?.doc.join(" ") ?? "";
  const sentence = /^(?:(?:Required|Optional)[.:] )?(.*?)(\.\s+[A-Z]|\.?$)/s.exec(doc)?.[1] ?? "";
  const isUseful = /^[A-Z]/.test(sentence) && sentence.length <= longestUsage && !vague.test(key);
  return isUseful ? sentence : undefined;
}
