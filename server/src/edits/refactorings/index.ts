// The edits that are offered on a struct without any finding.
import type { FixContext } from "../fix";
import type { Fix } from "../../model/finding";
import type { StructView } from "../../model/view";
import { insertAssertions } from "./assertions";
import { generateTwins } from "./generate-twin";

export function refactorings(view: StructView, context: FixContext): Fix[] {
  if (view.record.name === "") return [];
  const assertions = insertAssertions(view, context);
  return [...generateTwins(view, context), ...(assertions ? [assertions] : [])];
}
