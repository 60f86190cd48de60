// Converts an array to the kernel's number type as it goes into its buffer.
import { insertAfter } from "../../base/edits";
import { unsafe, type Finding, type Fix } from "../../model/finding";
import { textAt } from "../../base/source";
import { innermostElement } from "../../model/types";
import { isBufferElementEvidence } from "../../rules/buffer-element/check";
import type { FixContext } from "../fix";
import { shapeOf } from "../plan/shapes";
import { numpyIn, numpyName } from "./spelling";

export function convertUploadFixes({ evidence }: Finding, { device }: FixContext): Fix[] {
  if (!isBufferElementEvidence(evidence) || evidence.language !== "python") return [];
  const { buffer, wanted } = evidence;
  const [elements, another] = buffer.contents;
  const shape = shapeOf(wanted, device);
  // A buffer that is read back, has a size of its own or lives in the array needs the array itself to change.
  const isPlainCopy =
    elements?.evidence === "upload" && !another && !buffer.bytes && !textAt(buffer.place).includes("USE_HOST_PTR");
  if (!isPlainCopy || !shape || innermostElement(elements.type).kind !== "scalar") return [];
  if (!/^[\w.]+$/.test(textAt(elements.place))) return [];
  const numpy = numpyIn(elements.place.source);
  const type = `${numpy.name}.${numpyName(shape)}`;
  return [
    {
      title: `Convert the array to ${type}`,
      edits: [...numpy.edits, insertAfter(elements.place, `.astype(${type})`)],
      safety: unsafe("it may be the kernel's type that is wrong, and the conversion may round"),
    },
  ];
}
