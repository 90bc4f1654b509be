import { isStatusStruct } from "../../vela/analysis/imports";
import type { Unit } from "../../vela/analysis/unit";

/** Whether the official CUE extension answers for this code too. It does not look into YAML or strings. */
export function isBesideCueExtension(unit: Unit): boolean {
  if (!unit.environment.options.besideCueExtension || unit.definition?.form.language === "yaml") return false;
  return !unit.isStatus || isStatusStruct(unit);
}
