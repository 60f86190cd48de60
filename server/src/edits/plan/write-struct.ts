// Turns the draft of one struct into edits. A declaration is split only if its members part ways.
import { lineEndOf, opensLine } from "../../base/edits";
import { type Place, textAt } from "../../base/source";
import { type Field, type RecordType, sideOf } from "../../model/types";
import { fieldKey } from "../editing/code";
import { between, type Part } from "../editing/rewrite";
import {
  codeAt,
  endsLine,
  newLineAt,
  placesMatching,
  startOfCommentsAbove,
  withSurroundingSpace,
} from "../editing/source-text";
import { tokensIn } from "../editing/written";
import { type Declaration, declarationsOf, type Declarator } from "./declarations";
import { type Draft, type MemberChange, type Plan, type Retype, sequenceOf } from "./plan";
import { lengthsOf } from "../../layout/number-shape";
import { onHost, Speller, writtenAlignment } from "./spelling";

/** Members that follow one another and come from, or are added at, one declaration. */
interface Run {
  readonly declaration: Declaration;
  readonly fields: Field[];
}

/** One declaration of the new text, with its comments. */
interface Line {
  readonly parts: readonly Part[];
  /** It ends in a `//` comment or is a directive, so nothing may follow it on its line. */
  readonly closesLine: boolean;
  readonly isDirective?: boolean;
}

const barriers: ReadonlySet<string> = new Set("# typedef using enum struct union class constexpr".split(" "));

/** False if the text is not the user's to edit, or cannot be rearranged. */
export function writeStruct(plan: Plan, record: RecordType, draft: Draft): boolean {
  return new StructWriter(plan, record, draft).write();
}

class StructWriter {
  private readonly declarations: Map<number, Declaration>;
  private readonly speller: Speller;
  private readonly seenByOtherSide: ReadonlySet<number>;

  constructor(
    private readonly plan: Plan,
    private readonly record: RecordType,
    private readonly draft: Draft,
  ) {
    this.declarations = declarationsOf(record);
    this.speller = new Speller(plan, record);
    this.seenByOtherSide = new Set(plan.otherSideOf(record)?.fields.map((field) => field.declarationPlace.start));
  }

  write(): boolean {
    const runs: Run[] = [];
    for (const field of sequenceOf(this.record, this.draft, "host")) {
      const declaration = this.declarations.get(field.declarationPlace.start);
      const last = runs.at(-1);
      if (last && last.declaration === declaration) last.fields.push(field);
      else if (declaration) runs.push({ declaration, fields: [field] });
    }
    return this.draft.order ? this.writeInNewOrder(runs) : this.writeInPlace(runs);
  }

  private writeInPlace(runs: readonly Run[]): boolean {
    const fieldsOf = new Map(runs.map((run) => [run.declaration, run.fields]));
    for (const declaration of this.declarations.values()) {
      const fields = fieldsOf.get(declaration) ?? [];
      const isTouched = fields.some((field) => this.draft.changes.has(fieldKey(field)));
      if (!isTouched && fields.length === declaration.declarators.length) continue;
      const lines = this.linesOf({ declaration, fields });
      if (!lines) return false;
      const slot = declaration.withComments;
      this.plan.rewriter.replaceWith(lines.length > 0 ? slot : withSurroundingSpace(slot), joined(lines, slot));
    }
    return true;
  }

  /** Declarations trade places, each with its heading. Methods between them stay, and blank lines part the same groups. */
  private writeInNewOrder(runs: readonly Run[]): boolean {
    const all = [...this.declarations.values()];
    const headingOf = ({ place, withComments }: Declaration): Place =>
      between(place.source, startOfCommentsAbove(place), withComments.start);
    const slots = all.map((each) => between(each.place.source, headingOf(each).start, each.withComments.end));
    const gaps = slots.map((slot, index) => between(slot.source, slots[index - 1]?.end ?? slot.start, slot.start));
    const lines = runs.map((run) => this.linesOf(run));
    const [first, last] = [slots[0], slots.at(-1)];
    if (!first || !last || lines.includes(undefined) || !this.canRearrange(gaps)) return false;

    const isSpace = (gap: Place): boolean => textAt(gap).trim() === "";
    const hasBlankLine = (gap: Place): boolean => textAt(gap).split(/\r\n?|\n/).length > 2;
    let blankLines = 0;
    const groups = new Map(gaps.map((gap, index) => [all[index], (blankLines += Number(hasBlankLine(gap)))]));
    const groupOf = (run: Run | undefined): number => groups.get(run?.declaration) ?? 0;
    const parts = slots.flatMap((slot, index): Part[] => {
      const own = runs
        .slice(index, slot === last ? undefined : index + 1)
        .flatMap(({ declaration, fields }, offset) => {
          const [head, ...rest] = lines[index + offset] ?? [];
          const isHeaded = fields.some((field) => field === declaration.declarators[0]?.field);
          return head
            ? [{ ...head, parts: [...(isHeaded ? [headingOf(declaration)] : []), ...head.parts] }, ...rest]
            : [];
        });
      const gap = gaps[index] ?? slot;
      if (own.length === 0 && isSpace(gap)) return [];
      const startsGroup = index > 0 && groupOf(runs[index]) !== groupOf(runs[index - 1]);
      const isRespaced = index > 0 && isSpace(gap) && opensLine(slot) && startsGroup !== hasBlankLine(gap);
      return [isRespaced ? (startsGroup ? lineEndOf(slot.source) : "") + newLineAt(slot) : gap, ...joined(own, slot)];
    });
    this.plan.rewriter.replaceWith(between(first.source, first.start, last.end), parts);
    return true;
  }

  /** A member must not cross a directive, an access label, or the definition of a name that it may need. */
  private canRearrange(gaps: readonly Place[]): boolean {
    const isBarrier = (gap: Place): boolean => {
      const words = tokensIn(gap).map(({ text }) => text);
      return words.some((word, index) => barriers.has(word) || (word === "static" && words[index + 1] === "const"));
    };
    const definesName = ({ specifiers }: Declaration): boolean => {
      const words = tokensIn(specifiers).map(({ text }) => text);
      const brace = words.indexOf("{");
      return brace >= 0 && (words.includes("enum") || !/^(?:struct|union)$/.test(words[brace - 1] ?? ""));
    };
    return (
      new Set(this.record.fields.map((field) => field.access)).size === 1 &&
      ![...this.declarations.values()].some(definesName) &&
      !gaps.some(isBarrier)
    );
  }

  private linesOf({ declaration, fields }: Run): Line[] | undefined {
    if (!declaration.isEditable) return undefined;
    const declaratorOf = new Map(declaration.declarators.map((each) => [each.field, each]));
    const groups: { head: Part[]; key: string; declarators: Declarator[]; added?: Field }[] = [];
    for (const field of fields) {
      const declarator = declaratorOf.get(field);
      const head = declarator ? this.specifiersFor(declaration, field) : [];
      const key = JSON.stringify(head.map((part) => (typeof part === "string" ? part : [part.start, part.end])));
      const last = groups.at(-1);
      if (!declarator) groups.push({ head, key, declarators: [], added: field });
      else if (last?.key === key) last.declarators.push(declarator);
      else groups.push({ head, key, declarators: [declarator] });
    }
    const isWhole = groups.some((group) => group.declarators.length === declaration.declarators.length);
    if (!isWhole && fields.length > 0 && codeAt(declaration.specifiers).includes("{")) return undefined;
    return groups.flatMap(({ head, declarators, added }) =>
      added ? this.addedLines(added, declaration) : this.declarationLine(declaration, head, declarators),
    );
  }

  private declarationLine(declaration: Declaration, head: readonly Part[], kept: readonly Declarator[]): Line {
    const { source, start, end } = declaration.place;
    const all = declaration.declarators;
    const isVerbatim = kept.length === all.length && kept.every((each, index) => each === all[index]);
    const body = kept.flatMap((each, index): Part[] => {
      const next = kept[index + 1];
      const plain = next ? ", " : ";";
      const separator = isVerbatim ? between(source, each.place.end, next?.place.start ?? end) : plain;
      return [...this.declaratorParts(each), separator];
    });
    const above = all[0] && kept.includes(all[0]) ? [between(source, declaration.withComments.start, start)] : [];
    const inner = isVerbatim ? [] : kept.flatMap((each) => each.comments.flatMap((comment) => [" ", comment]));
    const hasLast = kept.some((each) => each === all.at(-1));
    const after = [
      ...inner,
      ...(hasLast && declaration.withComments.end > end ? [between(source, end, declaration.withComments.end)] : []),
    ];
    return { parts: [...above, ...head, ...body, ...after], closesLine: after.length > 0 };
  }

  private specifiersFor({ specifiers }: Declaration, field: Field): Part[] {
    const change = this.changeOf(field);
    const { source, start, end } = specifiers;
    const name = this.speller.typeName(field, change, this.seenByOtherSide.has(start));
    const replaced: [Place, string][] = name === undefined ? [] : [[typeWords(field, specifiers), name]];
    if (change.aligned !== undefined && !codeAt(specifiers).includes("{")) {
      replaced.push(...placesMatching(specifiers, writtenAlignment).map((place): [Place, string] => [place, ""]));
    }
    const parts: Part[] = change.aligned === undefined ? [] : [this.speller.alignment(change.aligned)];
    let done = start;
    for (const [place, text] of replaced.sort(([a], [b]) => a.start - b.start)) {
      parts.push(between(source, done, place.start), text);
      done = place.end;
    }
    const needsSpace = /\w/.test(source.text.charAt(end - 1)) && field.name !== "";
    return [...parts, between(source, done, end), ...(needsSpace ? [" "] : [])];
  }

  /** Lengths that keep their value keep their text, which may be a macro's name. */
  private declaratorParts({ field, place }: Declarator): Part[] {
    const retype = this.retypeOf(field);
    if (!retype) return [place];
    const rest = between(place.source, field.place.end, place.end);
    const [suffix] = placesMatching(rest, /^(?:\s*\[[^\]]*\])*(?:\s*:[^={]*[^={\s])?/g);
    const written = suffix ? placesMatching(suffix, /\[[^\]]*\]/g) : [];
    const old = lengthsOf(field.type);
    const lengths = (retype.lengths ?? old).map(
      (length, index) => (length === old[index] && written[index]) || `[${length}]`,
    );
    return [
      between(place.source, place.start, field.place.end),
      ...lengths,
      between(place.source, suffix?.end ?? rest.start, place.end),
    ];
  }

  private addedLines(field: Field, declaration: Declaration): Line[] {
    const change = this.changeOf(field);
    const isShared = this.seenByOtherSide.has(declaration.place.start);
    const isHostOnly = this.draft.additions.some((each) => each.field === field && each.isHostOnly);
    const retype = this.retypeOf(field);
    const name = isShared ? retype?.name : (this.speller.typeName(field, change, false) ?? retype?.name);
    const alignment = change.aligned === undefined ? "" : this.speller.alignment(change.aligned);
    const lengths = (retype?.lengths ?? []).map((length) => `[${length}]`).join("");
    const value = !isShared && this.initialisesEveryMember() ? " = {}" : "";
    const line: Line = { parts: [`${alignment}${name} ${field.name}${lengths}${value};`], closesLine: false };
    const directive = (text: string): Line => ({ parts: [text], closesLine: true, isDirective: true });
    return isHostOnly && isShared ? [directive(`#if ${onHost}`), line, directive("#endif")] : [line];
  }

  /** A `constexpr` constructor, and a `const` object without an initialiser, compile only if every member gets a value. */
  private initialisesEveryMember(): boolean {
    const { language, keyword, fields, hasConstructor, bodyPlace } = this.record;
    const mayBeConstant = hasConstructor === true && tokensIn(bodyPlace).some(({ text }) => text === "constexpr");
    return (
      language === "c++" && keyword !== "union" && (mayBeConstant || fields.every(({ initializer }) => initializer))
    );
  }

  private changeOf(field: Field): MemberChange {
    return this.draft.changes.get(fieldKey(field)) ?? {};
  }

  private retypeOf(field: Field): Retype | undefined {
    const change = this.changeOf(field);
    return change[sideOf(this.record.language)] ?? change.host ?? change.device;
  }
}

/** The type's name, with the `enum` or `struct` before it. */
function typeWords({ typePlace }: Field, specifiers: Place): Place {
  const before = codeAt(between(typePlace.source, specifiers.start, typePlace.start));
  const keyword = /\b(?:enum|struct|union)\s+$/.exec(before)?.[0] ?? "";
  return between(typePlace.source, typePlace.start - keyword.length, typePlace.end);
}

/** A struct that is written on one line stays on one line. */
function joined(lines: readonly Line[], slot: Place): Part[] {
  const newLine = newLineAt(slot);
  const hasOwnLine = opensLine(slot) && endsLine(slot);
  const parts = lines.flatMap((line, index) => {
    const previous = lines[index - 1];
    if (!previous) return line.isDirective && !opensLine(slot) ? [lineEndOf(slot.source), ...line.parts] : line.parts;
    return [hasOwnLine || previous.closesLine || line.isDirective ? newLine : " ", ...line.parts];
  });
  return lines.at(-1)?.closesLine && !endsLine(slot) ? [...parts, newLine] : parts;
}
