/** Making an Application follow its definitions. */
import { isDeepStrictEqual } from "node:util";
import { applyEdits, type Edit } from "../base/edit";
import { withValueAt } from "../base/json";
import { MappedText } from "../base/mapped-text";
import { autoUpdateAnnotation } from "../vela/revision";
import { insertEntry } from "../yaml/insert";
import { nodeAt } from "../yaml/navigate";
import type { YamlNode } from "../yaml/node";
import { readYaml } from "../yaml/read";

/** `text` is that of the Application's file. There is no edit that an alias would carry to another place too. */
export function autoUpdateEdit(text: string, application: YamlNode): Edit | undefined {
  const edit = insertion(text, application);
  const wanted = withValueAt(application.value, ["metadata", "annotations", autoUpdateAnnotation], "true");
  const documents = edit ? readYaml(MappedText.ofFile("", applyEdits(text, [edit]))) : [];
  return documents.some(({ root }) => isDeepStrictEqual(root?.value, wanted)) ? edit : undefined;
}

function insertion(text: string, application: YamlNode): Edit | undefined {
  const annotations = nodeAt(application, "metadata", "annotations");
  if (annotations?.kind === "map") return insertEntry(text, annotations, autoUpdateAnnotation, "true");
  const metadata = nodeAt(application, "metadata");
  return metadata?.kind === "map"
    ? insertEntry(text, metadata, "annotations", { [autoUpdateAnnotation]: "true" })
    : undefined;
}
