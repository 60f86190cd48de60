// Makes the buffer read-write. That only allows more, so whatever was defined stays as it was.
import { replace } from "../../base/edits";
import { callFix, wrapperHazards } from "../../edits/call-fixes";
import type { FixContext } from "../../edits/fix";
import { hasAt, openerBefore, type Snippet, snippetAt, snippetOfFile } from "../../languages/parsing/snippet";
import type { Finding, Fix } from "../../model/finding";
import { editable } from "../memory";
import { isBufferAccessEvidence } from "./check";

const restriction = /^((?:CL_)?MEM_)?(?:READ|WRITE)_?ONLY$/i;

export function accessFixes({ evidence }: Finding, context: FixContext): Fix[] {
  const object = isBufferAccessEvidence(evidence) ? evidence.object : undefined;
  const flags = editable(object?.flags?.place);
  if (!object || !flags) return [];
  const { lexicon } = context.languageOf(flags.source);
  const tokens = snippetAt(flags, lexicon);
  const [flag, another] = tokens.filter(({ text }) => restriction.test(text));
  if (!flag || another) return [];
  const upper = flag.text.replace(restriction, "$1READ_WRITE");
  const inCase = flag.text === flag.text.toLowerCase() ? upper.toLowerCase() : upper;
  const name = flag.text.includes("_") ? inCase : "ReadWrite";
  // A flag that is not qualified here, but is elsewhere or is not the C API's, may be imported or defined by its name.
  const isQualified = (all: Snippet, at: number): boolean => /^[.:]$/.test(all[at - 1]?.text ?? "");
  const isListed = (all: Snippet, at: number): boolean =>
    /^[{,]$/.test(all[at - 1]?.text ?? "") && hasAt(all, openerBefore(all, at) - 1, ":", "{");
  const file = snippetOfFile(flags, lexicon);
  const isImported = file.some(({ text }, at) => text === flag.text && (isQualified(file, at) || isListed(file, at)));
  const mayLackName =
    !isQualified(
      file,
      file.findIndex(({ place }) => place.start === flag.place.start),
    ) &&
    (isImported || !name.startsWith("CL_MEM_"));
  const hazards = [
    ...(object.isDivided ? [{ reason: "a sub-buffer's flags must agree with its parent's", place: flags }] : []),
    ...(mayLackName ? [{ reason: `\`${name}\` may have to be imported`, place: flags }] : []),
    ...wrapperHazards(object.site),
  ];
  return callFix({ title: `Make the buffer ${name}`, edits: [replace(flag.place, name)], hazards: [] }, "", hazards);
}
