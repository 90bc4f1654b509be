import { MappedText } from "../base/mapped-text";
import { isCaseFile } from "./cases/model";
import { readCaseFile } from "./cases/read";
import type { VelaFile } from "./model";
import { readCueFile } from "./read/cue-form";
import { readYamlFile } from "./read/yaml-form";

/** Finds what a file holds, by its content; only cases go by their name. Broken files give all that can still be told. */
export function readVelaFile(uri: string, text: string, language: "cue" | "yaml"): VelaFile {
  const source = MappedText.ofFile(uri, text);
  if (isCaseFile(uri)) return readCaseFile(source);
  return language === "cue" ? readCueFile(source) : readYamlFile(source);
}
