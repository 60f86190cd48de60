// Gives a Rust struct the kernel's layout: by `repr`, by its fields' types and order, or with padding fields.
import { insertAfter, insertBefore, replace, spaceBefore } from "../../../base/edits";
import { extensionOf } from "../../../base/paths";
import { type SourceFile, textAt, type TextEdit } from "../../../base/source";
import { type Fix, type Hazard, safeUnless } from "../../../model/finding";
import type { Pair } from "../../../model/pair";
import type { RecordType } from "../../../model/types";
import { snippetAt, snippetOfFile } from "../../parsing/snippet";
import { conform, effectOn, ifPlaced, type Placed, type Placement, withOffsets } from "../../placement";
import type { EditingWorkspace, StructEditor } from "../../struct-editing";
import { itemsOf } from "../items";
import { rustLexicon } from "../lexicon";
import { nameOf, parseList, segmentsOf, type Syntax } from "../syntax";
import { primitiveOf } from "./calls";
import { assertionsOf, type Padding, paddingOf, writeRust } from "./write-struct";

/** Code with one of these may depend on any struct's bytes. */
const rawWords =
  "transmute transmute_copy from_raw_parts from_raw_parts_mut align_to bytemuck zerocopy no_mangle".split(" ");
/** Likewise, these methods take a typed buffer as bytes. */
const rawMethods =
  "as_core rect copy_to_image enqueue_copy_buffer_to_image enqueue_read_buffer_rect enqueue_write_buffer_rect".split(
    " ",
  );
const harmlessTraits = /^(?:C|Clone|Copy|Default|PartialEq|Eq|[^A-Z].*)$/;

function attribute({ keywordPlace }: RecordType, text: string): TextEdit {
  return insertBefore(keywordPlace, `#[${text}]${spaceBefore(keywordPlace)}`);
}

class StructRewriter {
  readonly edits: TextEdit[] = [];
  readonly hazards: Hazard[] = [];

  constructor(private readonly workspace: EditingWorkspace) {}

  rewrite(placement: Placement): RecordType | undefined {
    const { record, fields, size } = placement;
    const asItIs = ifPlaced(placement, {}, this.workspace);
    if (asItIs && !fields.some(({ retypedAs }) => retypedAs)) return asItIs;
    if (record.declarationPlace.fromMacro || fields.some((one) => this.declarationOf(one) === undefined))
      return undefined;
    const alignments = record.packed || record.pack ? [] : [2, 4, 8, 16, 32, 64, 128].filter((one) => size % one === 0);
    const aligned =
      asItIs ?? alignments.map((one) => ifPlaced(placement, { aligned: one }, this.workspace)).find(Boolean);
    if (!aligned && (fields[0]?.field.name === "0" || (record.aligned && size % record.aligned !== 0)))
      return undefined;
    this.auditBytes(record);
    for (const { field } of fields.filter(({ retypedAs }) => retypedAs))
      this.hazards.push({
        reason: `the code that uses \`${field.name}\` must be given its new type`,
        place: field.place,
      });
    if (!aligned) {
      this.pad(placement);
      return withOffsets(placement);
    }
    if (!asItIs) this.edits.push(attribute(record, `repr(align(${aligned.aligned}))`));
    for (const placed of fields.filter(({ retypedAs }) => retypedAs))
      this.edits.push(replace(placed.field.declarationPlace, this.declarationOf(placed) ?? ""));
    return aligned;
  }

  /** Undefined if its type must change, and is not written as a name or as arrays of one. */
  private declarationOf({ field: { declarationPlace, typePlace }, retypedAs }: Placed): string | undefined {
    if (!retypedAs) return textAt(declarationPlace);
    const [, brackets, lengths] = /^([[\s]*)[\w:]+(;[^]*|)$/.exec(textAt(typePlace)) ?? [];
    const before = textAt({ ...declarationPlace, end: typePlace.start });
    return brackets === undefined || primitiveOf(retypedAs) === "f16"
      ? undefined
      : before + brackets + primitiveOf(retypedAs) + lengths;
  }

  private pad({ record, fields, size }: Placement): void {
    const taken = new Set(fields.map(({ field }) => field.name));
    const inOrder = fields.toSorted((a, b) => a.offset - b.offset);
    const added: Padding[] = [];
    const visibility =
      /^pub\b(?:\s*\([^)]*\))?\s*/.exec(textAt(fields[0]?.field.declarationPlace ?? record.place))?.[0] ?? "";
    for (const [index, placed] of inOrder.entries()) {
      const slot = fields[index]?.field.declarationPlace ?? placed.field.declarationPlace;
      const padding = paddingOf((inOrder[index + 1]?.offset ?? size) - placed.offset - placed.size, taken);
      const declarations = [
        this.declarationOf(placed),
        ...padding.map(({ name, length }) => `${visibility}${name}: [u8; ${length}]`),
      ];
      const text = declarations.join(`,${spaceBefore(slot)}`);
      if (text !== textAt(slot)) this.edits.push(replace(slot, text));
      added.push(...padding);
    }
    const attributes = snippetAt({ ...record.declarationPlace, end: record.keywordPlace.start }, rustLexicon);
    for (const { text, place } of attributes.filter(({ kind, text }) => kind === "word" && !harmlessTraits.test(text)))
      this.hazards.push({ reason: `what \`${text}\` derives follows the list of fields, and will change`, place });
    if (inOrder.some((placed, index) => placed !== fields[index]) && /#\[|\/[/*]/.test(textAt(record.bodyPlace)))
      this.hazards.push({
        reason: "the comments and attributes of the fields that move stay where they are",
        place: record.place,
      });
    if (added.length > 0) for (const source of this.sourcesWith(record.name)) this.completeUses(record, source, added);
  }

  /** Each struct expression and pattern must name every field. */
  private completeUses(record: RecordType, source: SourceFile, added: readonly Padding[]): void {
    const visit = (node: Syntax, selfName: string | undefined): void => {
      const inner = node.type === "impl_item" ? segmentsOf(node.field("type")).at(-1)?.name : selfName;
      const isOwn = (name: string | undefined): boolean => (name === "Self" ? inner : name) === record.name;
      if (
        node.type === "token_tree" &&
        node.tokens.some(({ text }, at, all) => isOwn(text) && all[at + 1]?.text === "{")
      ) {
        const list = parseList(node);
        if (list) visit(list, inner);
        else this.hazards.push({ reason: `a macro may make a \`${record.name}\``, place: node.place });
      }
      const isUse = /^struct_(?:expression|pattern)$/.test(node.type) && isOwn(segmentsOf(node.parts[0]).at(-1)?.name);
      const last = isUse ? (node.field("body") ?? node).parts.at(-1) : undefined;
      if (last && !last.text.startsWith("..")) {
        const more =
          node.type === "struct_pattern" ? [".."] : added.map(({ name, length }) => `${name}: [0; ${length}]`);
        this.edits.push(insertAfter(last.place, more.map((text) => `,${spaceBefore(last.place)}${text}`).join("")));
      }
      const isRival =
        /^(?:struct|enum)_item$|^enum_variant$/.test(node.type) && nameOf(node.field("name")) === record.name;
      const isAlias =
        /^(?:type_item|use_as_clause|macro_rule)$/.test(node.type) &&
        node.tokens.some(({ text }) => text === record.name);
      if (isAlias || (isRival && (source !== record.place.source || node.start !== record.keywordPlace.start)))
        this.hazards.push({
          reason: `the uses of \`${record.name}\` cannot all be told apart here`,
          place: node.place,
        });
      for (const part of node.parts) visit(part, inner);
    };
    visit(itemsOf(source).tree, undefined);
  }

  private auditBytes({ name, place }: RecordType): void {
    for (const word of [...rawWords, ...rawMethods])
      for (const source of this.sourcesWith(word, false)) {
        const use = snippetOfFile({ source }, rustLexicon).find(
          ({ text }, at, all) =>
            text === word && (rawWords.includes(word) || (all[at - 1]?.text === "." && all[at + 1]?.text === "(")),
        );
        if (use) this.hazards.push({ reason: `\`${word}\` may depend on the bytes of \`${name}\``, place: use.place });
      }
    for (const source of this.sourcesWith(name)) {
      const tokens = snippetOfFile({ source }, rustLexicon);
      const cast = tokens.find(
        ({ text }, at) =>
          text === "*" && tokens[at - 1]?.text === "as" && !/^(?:_|c_void|std|core)$/.test(tokens[at + 2]?.text ?? ""),
      );
      const foreign = tokens.find(({ text }, at) => text === "extern" && tokens[at + 1]?.text !== "crate");
      if (cast ?? foreign)
        this.hazards.push({
          reason: `the code there may depend on the bytes of \`${name}\``,
          place: (cast ?? foreign)?.place ?? place,
        });
    }
  }

  private sourcesWith(word: string, mustBeEditable: boolean = true): SourceFile[] {
    return this.workspace.filesMentioning(word).flatMap(({ path, source, isEditable }) => {
      if (extensionOf(path) !== "rs") return [];
      if (source && (isEditable || !mustBeEditable)) return source;
      this.hazards.push({
        reason: `\`${word}\` is used in a file that is not checked`,
        place: source && { source, start: 0, end: 0 },
      });
      return [];
    });
  }
}

function structFixes({ device, host }: Pair, workspace: EditingWorkspace): Fix[] {
  if (host.declarationPlace.fromMacro) return [];
  const ordered = host.openOrder ? { ...host, problem: undefined, openOrder: undefined } : host;
  const rewriter = new StructRewriter(workspace);
  const after = conform(device, ordered, workspace, (placement) => rewriter.rewrite(placement));
  const repr = host.openOrder ? [attribute(host, "repr(C)")] : [];
  if (after && rewriter.edits.length > 0) {
    const [edits, effect] = [[...repr, ...rewriter.edits], effectOn(host, after, workspace)];
    return [{ title: `Give ${host.name} the kernel's layout`, edits, effect, safety: safeUnless(rewriter.hazards) }];
  }
  // No code can rely on an order that was not promised.
  return repr.map((edit) => ({ title: `Add #[repr(C)] to ${host.name}`, edits: [edit], safety: safeUnless([]) }));
}

export const rustStructEditor: StructEditor = {
  conform: structFixes,
  twinsOf: (outline) => [
    { form: "in Rust", fileName: `${outline.name.toLowerCase()}_host.rs`, lines: writeRust(outline) },
  ],
  assertionsOf,
};
