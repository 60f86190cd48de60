// Reads or writes the image with the function for its format, and converts to and from what the kernel had.
import { insertAfter, insertBefore, replace } from "../../base/edits";
import type { TextEdit } from "../../base/source";
import { callFix } from "../../edits/call-fixes";
import type { Finding, Fix } from "../../model/finding";
import { pixelLanes } from "../../model/memory-objects";
import type { ImageCall } from "../../model/uses";
import { isImageFormatEvidence, suffixes } from "./check";

function rewritten({ name, place, namePlace, pixel }: ImageCall, suffix: string): TextEdit[] {
  const [verb, old = ""] = name.split("_image");
  const renamed = `${verb}_image${suffix}`;
  if (!pixel) return [replace(namePlace, `convert_${pixelLanes[old]}4(${renamed}`), insertAfter(place, ")")];
  return [replace(namePlace, renamed), insertBefore(pixel, `convert_${pixelLanes[suffix]}4(`), insertAfter(pixel, ")")];
}

export function functionFixes({ evidence }: Finding): Fix[] {
  if (!isImageFormatEvidence(evidence)) return [];
  const { calls, pixelKind } = evidence;
  const suffix = suffixes[pixelKind];
  const title = `Use ${calls[0]?.name.replace(/image.*/, `image${suffix}`)} and convert`;
  const reason = "it may be the image's format that is wrong, and other images may reach the same call";
  const edits = calls.flatMap((call) => rewritten(call, suffix));
  return callFix({ title, edits, hazards: [] }, "", [{ reason, place: calls[0]?.place }]);
}
