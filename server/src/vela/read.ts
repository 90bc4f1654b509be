import { maxFileSize, tooLarge } from "../base/file-size";
import { MappedText } from "../base/mapped-text";
import { problem } from "../base/problem";
import { isCaseFile } from "./cases/model";
import { readCaseFile } from "./cases/read";
import type { VelaFile } from "./model";
import { skimCueFile } from "./read/skim";
import { group, readYamlFile } from "./read/yaml-form";

/** Finds what a file holds, by its content; only cases go by their name. Broken files give all that can still be told. */
export function readVelaFile(uri: string, text: string, language: "cue" | "yaml"): VelaFile {
  if (text.length > maxFileSize) return unread(uri, text, language);
  const source = MappedText.ofFile(uri, text);
  if (isCaseFile(uri)) return readCaseFile(source);
  return language === "cue" ? skimCueFile(source) : readYamlFile(source);
}

/** Only an editor gives such a text. It counts as empty, so that no request works through it. */
function unread(uri: string, text: string, language: "cue" | "yaml"): VelaFile {
  const source = MappedText.ofFile(uri, "");
  const isOurs = language === "cue" || isCaseFile(uri) || text.includes(group);
  const problems = isOurs
    ? [problem("error", "too-complex", source.locate({ start: 0, end: 0 }), tooLarge)]
    : [];
  return { source, language, definitions: [], applications: [], referables: [], problems };
}
