/** Which branches of a definition its cases take. */
import type { Evaluator } from "../../cue/engine/evaluator";
import type { Stored } from "../definition/stored";
import { probeStatus, probeTemplate } from "../probe";
import type { Branch } from "../probe/readings";
import type { CaseEvaluation } from "./evaluate";

/** Those of the template and the status blocks. A template that CUE cannot evaluate has none. */
export async function branchesOf(
  evaluator: Evaluator,
  stored: Stored,
  { rendered, refused, statusContext }: CaseEvaluation,
): Promise<Branch[]> {
  const evaluation = rendered?.evaluation ?? refused;
  const template = evaluation && (await probeTemplate(evaluator, stored, evaluation));
  const given = statusContext && { context: statusContext, properties: rendered?.properties };
  const status = given ? await probeStatus(evaluator, stored, given) : [];
  return [...(template ? [template] : []), ...status].flatMap(({ branches }) => branches);
}
