// Gives a ctypes structure the kernel's layout, with padding fields. Calls that would fill the padding get keywords.
import { pythonTypes } from "../../languages/python/records";
import { isStarred } from "../../languages/python/constants";
import {
  indentationAt,
  insertAt,
  insertBefore,
  lineEndAt,
  lineEndOf,
  lineStartAt,
  opensLine,
  replace,
} from "../../base/edits";
import { safe, unsafe, type Fix } from "../../model/finding";
import type { Pair } from "../../model/pair";
import type { Place, TextEdit } from "../../base/source";
import { textAt } from "../../base/source";
import type { RecordType } from "../../model/types";
import { innermostElement } from "../../model/types";
import { walk } from "../../model/walk";
import type { Placed, Placement, Platforms } from "./placement";
import { conform, ifPlaced, lossIn, withOffsets } from "./placement";
import { ctypesName } from "../../languages/python/editing/spelling";

class StructureRewriter {
  readonly edits: TextEdit[] = [];
  unsafeBecause: string | undefined;
  private needsImport: boolean = false;

  constructor(private readonly platforms: Platforms) {}

  rewrite(placement: Placement): RecordType | undefined {
    const { record, fields } = placement;
    if (fields.some(({ retypedAs }) => retypedAs && !ctypesName(retypedAs))) return undefined;
    this.unsafeBecause ??= lossIn(placement);
    const asItIs = ifPlaced(placement, {}, this.platforms);
    const unpacked = asItIs ?? ifPlaced(placement, { pack: undefined }, this.platforms);
    if (unpacked && (asItIs || this.removePack(record))) {
      for (const placed of fields.filter(({ retypedAs }) => retypedAs)) {
        this.edits.push(replace(placed.field.declarationPlace, this.entry(placed)));
      }
      return unpacked;
    }
    this.pad(placement);
    return withOffsets(placement);
  }

  private removePack({ declarationPlace: { source, start, end } }: RecordType): boolean {
    const match = /^[ \t]+_pack_\s*=/m.exec(source.text.slice(start, end));
    if (!match) return false;
    const from = start + match.index;
    const to = Math.min(source.text.length, lineEndAt(source, from) + lineEndOf(source).length);
    this.edits.push(replace({ source, start: from, end: to }, ""));
    return true;
  }

  private pad({ record, fields, size }: Placement): void {
    const inOrder = fields.toSorted((a, b) => a.offset - b.offset);
    const names = new Set(fields.map(({ field }) => field.name));
    let end = 0;
    let firstMoved = fields.length;
    for (const [index, placed] of inOrder.entries()) {
      const slot = fields[index]?.field.declarationPlace ?? placed.field.declarationPlace;
      const quote = /["']/.exec(textAt(slot))?.[0] ?? '"';
      const padding = (bytes: number): string[] => {
        if (bytes <= 0) return [];
        let number = 0;
        while (names.has(`_pad${number}`)) number++;
        names.add(`_pad${number}`);
        return [`(${quote}_pad${number}${quote}, ${this.spelled(placed, "c_ubyte")} * ${bytes})`];
      };
      const before = padding(placed.offset - end);
      end = placed.offset + placed.size;
      const entries = [...before, this.entry(placed), ...(index === fields.length - 1 ? padding(size - end) : [])];
      const text = entries.join(opensLine(slot) ? `,${lineEndOf(slot.source)}${indentationAt(slot)}` : ", ");
      if (text !== textAt(slot)) this.edits.push(replace(slot, text));
      if (before.length > 0 || placed !== fields[index]) firstMoved = Math.min(firstMoved, index);
    }
    if (firstMoved < fields.length) this.nameArguments(record, firstMoved);
  }

  private entry(placed: Placed): string {
    const { field, retypedAs } = placed;
    const { source, start, end } = field.declarationPlace;
    const name = retypedAs && ctypesName(retypedAs);
    if (!name) return textAt(field.declarationPlace);
    const type = textAt(field.typePlace).replace(/[A-Za-z_][\w.]*/, this.spelled(placed, name));
    return source.text.slice(start, field.typePlace.start) + type + source.text.slice(field.typePlace.end, end);
  }

  private spelled({ field: { place } }: Placed, name: string): string {
    const { source } = place;
    const imports = [...pythonTypes(source).module.imports];
    const [direct] = imports.find(([, dotted]) => dotted === `ctypes.${name}`) ?? [];
    const [library] = imports.find(([, dotted]) => dotted === "ctypes") ?? [];
    if (library) return `${library}.${name}`;
    if (direct ?? /^from ctypes import \*/m.test(source.text)) return direct ?? name;
    if (!this.needsImport) {
      const at = lineStartAt(source, Math.max(0, source.text.search(/^from ctypes\b/m)));
      this.edits.push(insertAt(source, at, `import ctypes${lineEndOf(source)}`));
    }
    this.needsImport = true;
    return `ctypes.${name}`;
  }

  private nameArguments(record: RecordType, firstMoved: number): void {
    const types = pythonTypes(record.place.source);
    let calls = 0;
    for (const { body } of [types.module.main, ...types.module.functions]) {
      walk(body, (node) => {
        const type = node.kind === "call" ? types.typeOf(node.callee) : undefined;
        if (node.kind !== "call" || !type) return;
        const values = node.args.filter(({ name }) => name === undefined).map(({ value }) => value);
        const holdsIt = (held: RecordType): boolean =>
          held === record || held.fields.some((field) => innermostElement(field.type) === record);
        const made = innermostElement(type);
        const mayTakeTuples =
          made.kind === "record" &&
          holdsIt(made) &&
          type !== record &&
          node.args.some(({ value }) => value.kind !== "call" && value.kind !== "literal");
        if (mayTakeTuples || (type === record && values.some(isStarred))) {
          this.unsafeBecause ??= `\`${record.name}\` may be filled by position from a sequence`;
        } else if (type === record) {
          calls++;
          for (const [index, { place }] of values.entries()) {
            if (index >= firstMoved)
              this.edits.push(insertBefore(argumentStart(place), `${record.fields[index]?.name}=`));
          }
        }
      });
    }
    // The first is the class's own heading. Others may be in comprehensions, which are not read, or in other files.
    const written = record.place.source.text.split(new RegExp(`\\b${record.name}\\s*\\(`)).length - 2;
    if (calls === 0 || calls < written) this.unsafeBecause ??= `\`${record.name}\` may be filled by position elsewhere`;
  }
}

/** An expression's place leaves out the parentheses around it. */
function argumentStart(place: Place): Place {
  const before = place.source.text.slice(Math.max(0, place.start - 80), place.start);
  const opened = /(?:,|\w\()\s*((?:\(\s*)*)$/.exec(before)?.[1] ?? "";
  return { ...place, start: place.start - opened.length };
}

export function ctypesFixes({ device, host }: Pair, platforms: Platforms): Fix[] {
  const rewriter = new StructureRewriter(platforms);
  const isDone = conform(device, host, platforms, (placement) => rewriter.rewrite(placement));
  const { edits, unsafeBecause } = rewriter;
  return isDone && edits.length > 0
    ? [{ title: "Give the structure the kernel's layout", edits, safety: unsafeBecause ? unsafe(unsafeBecause) : safe }]
    : [];
}
