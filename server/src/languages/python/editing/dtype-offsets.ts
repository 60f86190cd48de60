// Gives a numpy dtype the kernel's layout. No field is added or moved in the list, so tuples still fill it as before.
import { argumentOf } from "../structs/constants";
import type { DtypeSyntax } from "../structs/types";
import { dtypeSyntax } from "../structs/types";
import {
  applyEdits,
  distinctEdits,
  indentationAt,
  insertAfter,
  insertBefore,
  lineEndOf,
  replace,
} from "../../../base/edits";
import { type Fix, type Hazard, safeUnless } from "../../../model/finding";
import type { Pair } from "../../../model/pair";
import type { Place, TextEdit } from "../../../base/source";
import { textAt } from "../../../base/source";
import type { RecordType } from "../../../model/types";
import type { Placed, Placement } from "../../placement";
import { conform, effectOn, ifPlaced, retypingHazards, withOffsets } from "../../placement";
import { surveyUses } from "./use-steps";
import { Scanner } from "../../parsing/scanner";
import type { EditingWorkspace } from "../../struct-editing";
import { pythonLexicon } from "../lexicon";
import { numpyIn, numpyName } from "./spelling";

class DtypeRewriter {
  edits: TextEdit[] = [];
  readonly steps: Set<"types" | "align" | "offsets"> = new Set();
  readonly hazards: Hazard[] = [];

  constructor(
    private readonly platforms: EditingWorkspace,
    private readonly mayAlign: boolean,
  ) {}

  rewrite(placement: Placement): RecordType | undefined {
    const syntax = dtypeSyntax.get(placement.record);
    if (!syntax) return ifPlaced(placement, {}, this.platforms);
    this.hazards.push(...retypingHazards(placement));
    if (!placement.fields.every((placed) => this.retype(placed))) return undefined;
    const unchanged = ifPlaced(placement, {}, this.platforms);
    if (!unchanged || placement.fields.some(({ retypedAs }) => retypedAs)) {
      this.hazards.push(...surveyUses(placement.record, this.platforms).hazards);
    }
    if (unchanged) return unchanged;
    const aligned = this.mayAlign && placement.record.packed && ifPlaced(placement, { packed: false }, this.platforms);
    if (aligned && this.align(syntax)) return aligned;
    this.writeOffsets(placement, syntax);
    return withOffsets(placement);
  }

  /** The new type is written in the style of the old: a code, a name in quotes, or numpy's class. */
  private retype({ field: { typePlace }, retypedAs }: Placed): boolean {
    if (!retypedAs) return true;
    const name = numpyName(retypedAs);
    const written = textAt(typePlace);
    const match = /^(\(\s*|["']?[<=|]?(?:\([\d\s,]*\)|\d*))([A-Za-z?][\w.]*)/.exec(written);
    const [, before, old] = match ?? [];
    if (before === undefined || old === undefined) return false;
    const numpy = numpyIn(typePlace.source);
    const isCode = /^[A-Za-z?]\d*$/.test(old);
    const isQuoted = /^["']/.test(before) || (isCode && !old.includes("."));
    if (!isQuoted) this.edits.push(...numpy.edits);
    const inQuotes = isCode ? `${name.charAt(0)}${retypedAs.size}` : name;
    const text = isQuoted ? inQuotes : `${numpy.name}.${name}`;
    const start = typePlace.start + before.length;
    this.edits.push(replace({ ...typePlace, start, end: start + old.length }, text));
    this.steps.add("types");
    return true;
  }

  private align({ call, spec, aligned }: DtypeSyntax): boolean {
    const flag = call && argumentOf(call.args, 1, "align")?.value;
    const last = call?.args.at(-1)?.value;
    const numpy = numpyIn(spec.place.source);
    if (aligned) return false;
    if (flag) this.edits.push(replace(flag.place, "True"));
    else if (last) this.edits.push(insertAfter(last.place, ", align=True"));
    else
      this.edits.push(
        ...numpy.edits,
        insertBefore(spec.place, `${numpy.name}.dtype(`),
        insertAfter(spec.place, ", align=True)"),
      );
    this.steps.add("align");
    return true;
  }

  private writeOffsets({ fields, size }: Placement, { spec, call, entries = [], form }: DtypeSyntax): void {
    const { place } = spec;
    const quote = /["']/.exec(textAt(place))?.[0] ?? '"';
    const quoted = (text: string): string => quote + text + quote;
    const formats = entries.map(({ format, shape }) => {
      const text = this.takeText(format.place);
      if (shape) return `(${text}, ${textAt(shape.place)})`;
      return form === "string" ? quoted(text) : text;
    });
    const columns = [
      `${quoted("names")}: [${fields.map(({ field }) => quoted(field.name)).join(", ")}],`,
      `${quoted("formats")}: [${formats.join(", ")}],`,
      `${quoted("offsets")}: [${fields.map(({ offset }) => offset).join(", ")}],`,
      `${quoted("itemsize")}: ${size},`,
    ];
    const indent = indentationAt(place);
    const inner = indent + (indent.includes("\t") ? "\t" : "    ");
    const lines = [...commentsIn(place, fields), ...columns].map((line) => inner + line);
    this.edits.push(replace(place, ["{", ...lines, `${indent}}`].join(lineEndOf(place.source))));
    // With `align=True`, numpy refuses offsets that it would not choose itself.
    const [first, flag] = [call?.args[0]?.value, call && argumentOf(call.args, 1, "align")?.value];
    if (first && flag && call?.args[1]?.value === flag) {
      this.edits.push(replace({ ...flag.place, start: first.place.end }, ""));
    }
    this.steps.add("offsets");
  }

  /** The text there with the edits made so far, which are then no longer pending. */
  private takeText(place: Place): string {
    const isInside = (edit: TextEdit): boolean => place.start <= edit.place.start && edit.place.end <= place.end;
    const inside = this.edits.filter(isInside).map(({ place: { start, end }, text }) => ({
      place: { ...place, start: start - place.start, end: end - place.start },
      text,
    }));
    this.edits = this.edits.filter((edit) => !isInside(edit));
    return applyEdits(textAt(place), inside);
  }
}

/** The list's comments, each that ends a field's line now naming that field. */
function commentsIn(place: Place, fields: readonly Placed[]): string[] {
  const scanner = new Scanner(place.source.text, pythonLexicon, place.start, place.end);
  const comments: string[] = [];
  for (let kind = scanner.next(); kind !== "end"; kind = scanner.next()) {
    if (kind !== "comment") continue;
    const { field } = fields.findLast((placed) => placed.field.place.end < scanner.start) ?? {};
    const isOnItsLine = field && !place.source.text.slice(field.place.end, scanner.start).includes("\n");
    comments.push(`# ${isOnItsLine ? `${field.name}: ` : ""}${scanner.spelling.slice(1).trim()}`);
  }
  return comments;
}

/** The least change first, then the one that spells out every offset. */
export function dtypeFixes({ device, host }: Pair, platforms: EditingWorkspace): Fix[] {
  const fixes = [true, false].flatMap((mayAlign): Fix[] => {
    const rewriter = new DtypeRewriter(platforms, mayAlign);
    const after = conform(device, host, platforms, (placement) => rewriter.rewrite(placement));
    if (!after) return [];
    const { edits, steps, hazards } = rewriter;
    const what = [steps.has("types") && "types", steps.has("offsets") ? "offsets" : steps.has("align") && "alignment"];
    const isAlignOnly = steps.size === 1 && steps.has("align");
    const title = isAlignOnly
      ? "Add align=True to the dtype"
      : `Give the dtype the kernel's ${what.filter(Boolean).join(" and ")}`;
    const fix = {
      title: host.name === "" ? title : `${title}${isAlignOnly ? "" : " in"} ${host.name}`,
      edits: distinctEdits(edits),
      safety: safeUnless(hazards),
      effect: effectOn(host, after, platforms),
    };
    return edits.length > 0 ? [fix] : [];
  });
  return fixes.filter(({ title }, index) => title !== fixes[index - 1]?.title);
}
