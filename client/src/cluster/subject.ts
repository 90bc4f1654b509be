/** What a command on a live Application acts on. */
import * as vscode from "vscode";
import type {
  ApplicationSummary,
  ClusterTarget,
  ComponentSummary,
  ResourceSummary,
  StepSummary,
  TraitSummary,
} from "../../../server/src/protocol";

/** A pod is a `resource`. An old revision's resources, and a policy's, have no `component`. */
export interface Subject {
  target: ClusterTarget;
  application: ApplicationSummary;
  component?: ComponentSummary;
  /** One of the component's. */
  trait?: TraitSummary;
  resource?: ResourceSummary;
  step?: StepSummary;
}

/** Internal. It gives the active panel's `Subject`, or else connects if need be and asks for an Application. */
export const pickApplicationCommand = "_kubevela.pickApplication";

/** From a command's argument: a node of the tree, or a `Subject`. */
export function subjectOf(argument: unknown): Subject | undefined {
  if (typeof argument !== "object" || argument === null) return undefined;
  if ("subject" in argument) return subjectOf(argument.subject);
  return "target" in argument && "application" in argument ? (argument as Subject) : undefined;
}

/** The Command Palette gives no argument, so then it is the active panel's or the user's pick, whose summary may lack pods. */
export async function subjectOrPick(argument: unknown): Promise<Subject | undefined> {
  return subjectOf(argument) ?? vscode.commands.executeCommand<Subject | undefined>(pickApplicationCommand);
}
