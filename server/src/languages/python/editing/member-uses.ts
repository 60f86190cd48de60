// Whether a name in Python selects a field of one dtype or ctypes structure.
import type { Place } from "../../../base/source";
import type { RecordType } from "../../../model/types";
import type { EditingWorkspace } from "../../struct-editing";
import { childAt, concreteFile, syntaxAt } from "./concrete-tree";
import { surveyUses } from "./use-steps";

export function memberUses(
  record: RecordType,
  workspace: EditingWorkspace,
): (place: Place) => "own" | "other" | undefined {
  const flow = surveyUses(record, workspace);
  // The flow does not tell the struct's data from that of a struct which holds it.
  const ownIf = (isSelected: boolean): "own" | undefined =>
    isSelected && flow.holdingFields.size === 0 ? "own" : undefined;
  return (place) => {
    const node = syntaxAt(place);
    const { parent, field } = node;
    if (node.type !== "identifier") {
      const subscript = parent?.field === "subscript" && node.end - node.start === place.end - place.start;
      return ownIf(subscript && flow.has(childAt(parent.parent, "value"), "data"));
    }
    const isKeyword = field === "name" && parent?.type === "keyword_argument";
    if (field !== "attribute" && !isKeyword) return "other";
    const isRecordArray = ["recarray", "rec"].some((name) => concreteFile(place.source).named(name).length > 0);
    if (record.language !== "ctypes" && !isRecordArray) return "other";
    const call = parent?.parent?.parent;
    if (!isKeyword) return ownIf(flow.has(childAt(parent, "object"), "data"));
    return ownIf(call !== undefined && flow.constructions.has(call) && !flow.hasInitializer);
  };
}
