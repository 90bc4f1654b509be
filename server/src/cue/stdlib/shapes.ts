import { elementOf } from "../shapes/members";
import { shapeOfText } from "../shapes/infer";
import { type Declaration, lazily, type Shape, unknown } from "../shapes/shape";
import { isValidator, type StandardFunction, type StandardMember, standardPackages } from "./index";

const known = new Map<string, Shape>();

/** These give a list of the elements that their first argument has. */
const keepingElements = new Set(["Drop", "Repeat", "Reverse", "Slice", "Sort", "SortStable", "Take"]);

/** The members of a standard package. */
export function standardPackageShape(path: string): Shape | undefined {
  const members = standardPackages().get(path)?.members;
  if (!members) return undefined;
  const shape = known.get(path) ?? [
    { kind: "struct", fields: new Map(members.map((member) => [member.name, [declaration(path, member)]])) },
  ];
  known.set(path, shape);
  return shape;
}

function declaration(path: string, member: StandardMember): Declaration {
  const value = lazily(() =>
    member.kind === "constant"
      ? shapeOfText(member.value)
      : [{ kind: "any", result: (args) => resultOf(path, member, args) }],
  );
  return { value, optional: false, doc: member.doc.split("\n"), conditions: [] };
}

function resultOf(path: string, called: StandardFunction, args: readonly Shape[]): Shape {
  const required = called.parameters.filter(({ optional }) => !optional);
  if (isValidator(called) && args.length < required.length) return unknown;
  const [first = unknown] = args;
  if (path === "list" && keepingElements.has(called.name)) return listOf(() => elementOf(first));
  if (path === "list" && called.name === "Concat") return listOf(() => elementOf(elementOf(first)));
  return shapeOfText(called.result);
}

function listOf(element: () => Shape): Shape {
  return [{ kind: "list", elements: [lazily(element)] }];
}
