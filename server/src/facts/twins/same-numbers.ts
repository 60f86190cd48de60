// Spells a small struct as its run of numbers: `f` for floating point, `i` for an integer, `?` for a spare lane.
import { withoutAliases, type RecordType, type Type } from "../../model/types";
import { isFloating } from "../../model/vectors";
import { isPaddingName } from "../../layout/comparison/member-names";

const mostLanes = 512;
const longestArray = 64;
const deepestRecord = 3;

/** Whether both hold the same run of floats and integers, whatever they call them and however they group them. */
export function holdSameNumbers(device: RecordType, host: RecordType): boolean {
  const [wanted, found] = [new Speller().spell(device, 0), new Speller().spell(host, 0)];
  if (wanted === undefined || found === undefined) return false;
  return [wanted.replaceAll("?", ""), wanted.replace(/(.)\?/g, "$1$1")].includes(found);
}

class Speller {
  /** Empty structs add no lanes, so the parts are counted too. */
  private partsLeft: number = 8 * mostLanes;

  /** Undefined if the type holds anything but numbers, or is large. */
  spell(type: Type, depth: number): string | undefined {
    const bare = withoutAliases(type);
    switch (bare.kind) {
      case "enum":
        return "i";
      case "scalar":
        return isFloating(bare) ? "f" : "i";
      case "vector":
        return this.repeated(bare.element, bare.lanes, depth)?.concat(bare.lanes === 3 ? "?" : "");
      case "library":
        return bare.element && bare.lanes !== undefined ? this.repeated(bare.element, bare.lanes, depth) : undefined;
      case "array":
        return typeof bare.length === "number" && bare.length <= longestArray
          ? this.repeated(bare.element, bare.length, depth)
          : undefined;
      case "record":
        return depth <= deepestRecord ? this.spellParts(bare, depth) : undefined;
      default:
        return undefined;
    }
  }

  private repeated(element: Type, count: number, depth: number): string | undefined {
    const one = this.spell(element, depth);
    return one !== undefined && count >= 0 && one.length * count <= mostLanes ? one.repeat(count) : undefined;
  }

  private spellParts({ keyword, bases, fields }: RecordType, depth: number): string | undefined {
    if ((this.partsLeft -= bases.length + fields.length) < 0) return undefined;
    const data = keyword === "union" ? fields.slice(0, 1) : fields.filter(({ name }) => !isPaddingName(name));
    let lanes = "";
    for (const { type } of [...bases, ...data]) {
      const own = this.spell(type, depth + 1);
      if (own === undefined || (lanes += own).length > mostLanes) return undefined;
    }
    return lanes;
  }
}
