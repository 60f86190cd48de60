// Gives a ctypes structure the kernel's layout, with padding fields. Calls that would fill the padding get keywords.
import {
  indentationAt,
  insertAt,
  insertBefore,
  lineEndAt,
  lineEndOf,
  lineStartAt,
  opensLine,
  replace,
} from "../../../base/edits";
import { type TextEdit, textAt } from "../../../base/source";
import { type Fix, type Hazard, safeUnless } from "../../../model/finding";
import type { Pair } from "../../../model/pair";
import type { RecordType } from "../../../model/types";
import type { EditingWorkspace } from "../../struct-editing";
import { childAt, concreteFile, enclosing } from "./concrete-tree";
import {
  conform,
  effectOn,
  ifPlaced,
  type Placed,
  type Placement,
  retypingHazards,
  withOffsets,
} from "../../placement";
import { ctypesName } from "./spelling";
import { placeOf, type UseFlow } from "./use-flow";
import { surveyUses } from "./use-steps";

class StructureRewriter {
  readonly edits: TextEdit[] = [];
  readonly hazards: Hazard[] = [];
  private needsImport: boolean = false;

  constructor(private readonly platforms: EditingWorkspace) {}

  rewrite(placement: Placement): RecordType | undefined {
    const { record, fields } = placement;
    if (fields.some(({ retypedAs }) => retypedAs && !ctypesName(retypedAs))) return undefined;
    const asItIs = ifPlaced(placement, {}, this.platforms);
    if (asItIs && !fields.some(({ retypedAs }) => retypedAs)) return asItIs;
    const uses = surveyUses(record, this.platforms);
    this.hazards.push(...retypingHazards(placement), ...uses.hazards);
    const unpacked = asItIs ?? ifPlaced(placement, { pack: undefined }, this.platforms);
    if (unpacked && (asItIs || this.removePack(record))) {
      for (const placed of fields.filter(({ retypedAs }) => retypedAs)) {
        this.edits.push(replace(placed.field.declarationPlace, this.entry(placed)));
      }
      return unpacked;
    }
    this.pad(placement, uses);
    return withOffsets(placement);
  }

  private removePack({ declarationPlace: { source, start, end } }: RecordType): boolean {
    const name = concreteFile(source)
      .named("_pack_")
      .find((each) => start <= each.start && each.end <= end && opensLine(each));
    if (!name) return false;
    const from = lineStartAt(source, name.start);
    const to = Math.min(source.text.length, lineEndAt(source, from) + lineEndOf(source).length);
    this.edits.push(replace({ source, start: from, end: to }, ""));
    return true;
  }

  private pad({ record, fields, size }: Placement, uses: UseFlow): void {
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
    this.hazards.push(...uses.positionalHazards);
    this.nameArguments(record, firstMoved, uses);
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
    const file = concreteFile(source);
    const imports = [...file.imports];
    const [direct] = imports.find(([, dotted]) => dotted === `ctypes.${name}`) ?? [];
    const mentions = file.named("ctypes").flatMap((each) => enclosing(each, /^import_(?:from_)?statement$/) ?? []);
    const [alias] = imports.find(([, dotted]) => dotted === "ctypes") ?? [];
    const library = alias ?? (mentions.some(({ type }) => type === "import_statement") ? "ctypes" : undefined);
    if (library) return `${library}.${name}`;
    if (direct ?? file.starred.includes("ctypes")) return direct ?? name;
    const at = lineStartAt(source, mentions.find(({ parent }) => parent === file.root)?.start ?? 0);
    if (!this.needsImport) this.edits.push(insertAt(source, at, `import ctypes${lineEndOf(source)}`));
    this.needsImport = true;
    return `ctypes.${name}`;
  }

  private nameArguments({ fields }: RecordType, firstMoved: number, uses: UseFlow): void {
    for (const call of uses.constructions) {
      const values = childAt(call, "arguments")?.children.filter(
        ({ type }) => !/^(?:keyword_argument|dictionary_splat)$/.test(type),
      );
      for (const [index, value] of (values ?? []).entries()) {
        if (index >= firstMoved) this.edits.push(insertBefore(placeOf(value), `${fields[index]?.name}=`));
      }
    }
  }
}

export function ctypesFixes({ device, host }: Pair, workspace: EditingWorkspace): Fix[] {
  const rewriter = new StructureRewriter(workspace);
  const after = conform(device, host, workspace, (placement) => rewriter.rewrite(placement));
  const { edits, hazards } = rewriter;
  const title = `Give the structure the kernel's layout in ${host.name}`;
  return after && edits.length > 0
    ? [{ title, edits, safety: safeUnless(hazards), effect: effectOn(host, after, workspace) }]
    : [];
}
