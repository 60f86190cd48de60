// Gives a C# struct the kernel's layout: other types where the numbers differ, and explicit offsets where the places do.
// The members keep their order, so constructors and positional records stay as they are.
import { insertAfter, insertBefore, replace, spaceBefore } from "../../../base/edits";
import { type Place, textAt, type TextEdit } from "../../../base/source";
import { elementName } from "../../../layout/number-shape";
import { type Fix, type Hazard, safeUnless } from "../../../model/finding";
import type { Pair } from "../../../model/pair";
import type { RecordType } from "../../../model/types";
import { closerAfter, hasAt, placeOf, snippetAt } from "../../parsing/snippet";
import { conform, effectOn, ifPlaced, type Placed, type Placement, type Platforms } from "../../placement";
import { retypingHazards, withOffsets } from "../../placement";
import type { StructEditor } from "../../struct-editing";
import type { CSharpField } from "../file";
import { csharpLexicon } from "../lexicon";
import { primitiveFor } from "./calls";
import { assertionsOf, interopPrefix, writeStructs } from "./write";

/** What is between the parentheses of an attribute that stands before that place. */
function attributeArguments(declaration: Place, { start }: Place, name: string): Place | undefined {
  const tokens = snippetAt({ ...declaration, end: start }, csharpLexicon);
  const at = tokens.findIndex(
    ({ text }, index) => text.replace(/Attribute$/, "") === name && hasAt(tokens, index + 1, "("),
  );
  return at < 0 ? undefined : placeOf(tokens.slice(at + 2, closerAfter(tokens, at + 1)));
}

function typeText({ field, retypedAs }: Placed): string | undefined {
  return retypedAs ? primitiveFor(elementName(retypedAs) ?? "half") : textAt(field.typePlace);
}

class StructRewriter {
  readonly edits: TextEdit[] = [];
  readonly hazards: Hazard[] = [];

  constructor(private readonly platforms: Platforms) {}

  rewrite(placement: Placement): RecordType | undefined {
    const { record, fields } = placement;
    const asItIs = ifPlaced(placement, {}, this.platforms);
    if (asItIs && !fields.some(({ retypedAs }) => retypedAs)) return asItIs;
    const isEditable = ({ field }: Placed): boolean => !/\bMarshalAs\b.*\bByVal/s.test(textAt(field.declarationPlace));
    if (!fields.every((placed) => typeText(placed) && isEditable(placed)) || record.name.includes("<"))
      return undefined;
    const reason = `other code may rely on the size of \`${record.name}\` or on where its fields are, and its uses are not followed`;
    this.hazards.push(...retypingHazards(placement), { reason, place: record.place });
    for (const [index, placed] of fields.entries()) this.rewriteField(placed, fields[index - 1], !asItIs);
    if (!asItIs) this.makeExplicit(placement);
    return asItIs ?? withOffsets(placement);
  }

  private makeExplicit({ record: { declarationPlace, keywordPlace }, size }: Placement): void {
    const prefix = interopPrefix(declarationPlace.source);
    const old = attributeArguments(declarationPlace, keywordPlace, "StructLayout");
    const charSet = old && /,\s*CharSet\s*=\s*[\w.]+/.exec(textAt(old))?.[0];
    const args = `${prefix}LayoutKind.Explicit, Size = ${size}${charSet ?? ""}`;
    const added = `[${prefix}StructLayout(${args})]${spaceBefore(declarationPlace)}`;
    this.edits.push(old ? replace(old, args) : insertBefore(declarationPlace, added));
  }

  /** Fields that were declared together get a declaration each, where they need one. */
  private rewriteField(placed: Placed, previous: Placed | undefined, needsOffset: boolean): void {
    const { declarationPlace, typePlace, declaratorPlace } = placed.field;
    const target = (placed.field as CSharpField).form === "field" ? "" : "field: ";
    const offset = `[${target}${interopPrefix(typePlace.source)}FieldOffset(${placed.offset})] `;
    const type = typeText(placed) ?? "";
    if (previous?.field.declarationPlace.start !== declarationPlace.start) {
      const old = attributeArguments(declarationPlace, typePlace, "FieldOffset");
      if (needsOffset) this.edits.push(old ? replace(old, `${placed.offset}`) : insertBefore(declarationPlace, offset));
      if (placed.retypedAs) this.edits.push(replace(typePlace, type));
    } else if (needsOffset || type !== typeText(previous)) {
      const modifiers = textAt({ ...declarationPlace, end: typePlace.start }).replace(
        /\[[^\]]*FieldOffset[^\]]*\]\s*/,
        "",
      );
      const between = { ...declaratorPlace, start: previous.field.declaratorPlace.end, end: declaratorPlace.start };
      const comma = snippetAt(between, csharpLexicon)[0]?.place ?? between;
      // A comment after the comma keeps its line.
      const isBare = textAt(between).trim() === ",";
      const head = `${needsOffset ? offset : ""}${modifiers}${type} `;
      this.edits.push(
        ...(isBare
          ? [replace(between, `;${spaceBefore(declarationPlace)}${head}`)]
          : [replace(comma, ";"), insertAfter(between, head)]),
      );
    }
  }
}

function conformingFixes({ device, host }: Pair, platforms: Platforms): Fix[] {
  const rewriter = new StructRewriter(platforms);
  const after = conform(device, host, platforms, (placement) => rewriter.rewrite(placement));
  const { edits, hazards } = rewriter;
  const title = `Give the struct the kernel's layout in ${host.name}`;
  return after && edits.length > 0
    ? [{ title, edits, safety: safeUnless(hazards), effect: effectOn(host, after, platforms) }]
    : [];
}

export const csharpStructEditor: StructEditor = {
  conform: conformingFixes,
  twinsOf: (outline) => [{ form: "in C#", fileName: `${outline.name}.cs`, lines: writeStructs(outline) }],
  assertionsOf,
};
