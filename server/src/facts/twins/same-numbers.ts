// Spells a small struct as its run of numbers: `f` for floating point, `i` for an integer, `?` for a spare lane.
import { Budget } from "../../base/budget";
import { layoutLimits } from "../../base/limits/layout";
import { withoutAliases, type RecordType, type Type } from "../../model/types";
import { isFloating } from "../../model/vectors";
import { isPaddingName } from "../../layout/comparison/member-names";

/** Whether both hold the same run of floats and integers, whatever they call them and however they group them. */
export function holdSameNumbers(device: RecordType, host: RecordType): boolean {
  const [wanted, found] = [new Speller().spell(device), new Speller().spell(host)];
  if (wanted === undefined || found === undefined) return false;
  return [wanted.replaceAll("?", ""), wanted.replace(/(.)\?/g, "$1$1")].includes(found);
}

/** Whether one holds only floats and the other only integers. */
export function holdOtherNumbers(device: RecordType, host: RecordType): boolean {
  const spelled = [device, host].map((record) => new Speller().spell(record)?.replaceAll("?", ""));
  return /^(?:f+,i+|i+,f+)$/.test(spelled.join());
}

class Speller {
  /** Each part counts, as empty structs add no lanes. */
  private readonly budget: Budget = new Budget(layoutLimits.numbersCompared);

  /** Undefined if the type holds anything but numbers, or is large. */
  spell(type: Type): string | undefined {
    const bare = withoutAliases(type);
    switch (bare.kind) {
      case "enum":
        return "i";
      case "scalar":
        return isFloating(bare) ? "f" : "i";
      case "vector":
        return this.repeated(bare.element, bare.lanes)?.concat(bare.lanes === 3 ? "?" : "");
      case "library":
        return bare.element && bare.lanes !== undefined ? this.repeated(bare.element, bare.lanes) : undefined;
      case "array":
        return typeof bare.length === "number" ? this.repeated(bare.element, bare.length) : undefined;
      case "record":
        return this.spellParts(bare);
      default:
        return undefined;
    }
  }

  private repeated(element: Type, count: number): string | undefined {
    const one = this.spell(element);
    return one !== undefined && count >= 0 && this.budget.spend(one.length * count) ? one.repeat(count) : undefined;
  }

  private spellParts({ keyword, bases, fields }: RecordType): string | undefined {
    if (!this.budget.spend(bases.length + fields.length)) return undefined;
    const data = keyword === "union" ? fields.slice(0, 1) : fields.filter(({ name }) => !isPaddingName(name));
    let lanes = "";
    for (const { type } of [...bases, ...data]) {
      const own = this.spell(type);
      if (own === undefined) return undefined;
      lanes += own;
    }
    return lanes;
  }
}
