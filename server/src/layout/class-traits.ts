// The C++ properties of a class that decide whether its padding may be reused.
import { innermostElement, isCpp, type RecordType, withoutAliases } from "../model/types";
import { isPlainLibraryType } from "./library-measure";
import type { Answer, BasePart, ClassTraits, FieldPart } from "./shape";
import type { Abi } from "./targets";

/** Of every record that is not C++. Nothing derives from one in a way that these decide. */
const cTraits: ClassTraits = {
  isDynamic: false,
  hasData: true,
  isEmpty: false,
  isPod: true,
  isTrivial: true,
  isStandardLayout: true,
  keepsTail: true,
};

export function isPodMember({ field, shape }: FieldPart): Answer {
  if (shape) return shape.traits.isPod;
  const type = innermostElement(field.type);
  if (type.kind === "library") return isPlainLibraryType(type);
  return !(type.kind === "pointer" && type.isReference);
}

/** A `[[no_unique_address]]` member of an empty class. */
export function takesNoSpace({ field, shape }: FieldPart, abi: Abi): boolean {
  if (!field.noUniqueAddress || abi.algorithm === "microsoft") return false;
  return withoutAliases(field.type).kind === "record" && shape?.traits.isEmpty === true;
}

export function traitsOf(
  record: RecordType,
  bases: readonly BasePart[],
  fields: readonly FieldPart[],
  abi: Abi,
): ClassTraits {
  if (!isCpp(record)) return cTraits;
  const members = fields.filter(({ field }) => field.name !== "" || field.bitWidth === undefined);
  const inherited = bases.map((base) => base.shape.traits);
  const isDynamic = record.virtualFunction !== undefined || inherited.some((base) => base.isDynamic);
  const hasInitializer = members.some(({ field }) => field.initializer !== undefined);
  const basesWithData = inherited.filter((base) => base.hasData).length;
  const isPlainOutline = !isDynamic && !hasInitializer && bases.length === 0;
  const traits: Omit<ClassTraits, "keepsTail"> = {
    isDynamic,
    hasData: members.length > 0 || basesWithData > 0,
    isEmpty:
      !isDynamic &&
      inherited.every((base) => base.isEmpty) &&
      fields.every((part) => part.field.bitWidth === 0 || takesNoSpace(part, abi)),
    isPod: allOf([
      isPlainOutline && members.every(({ field }) => field.access === "public"),
      specialMembersKeepPod(record, abi),
      ...members.map(isPodMember),
    ]),
    isTrivial:
      !isDynamic &&
      !hasInitializer &&
      (record.specialMembers !== "provided" || record.staysTrivial === true) &&
      inherited.every((base) => base.isTrivial) &&
      members.every((part) => part.shape?.traits.isTrivial ?? isPodMember(part) === true),
    isStandardLayout:
      !isDynamic &&
      basesWithData + Math.min(members.length, 1) <= 1 &&
      inherited.every((base) => base.isStandardLayout) &&
      !bases.some((base) => base.shape === members[0]?.shape) &&
      members.every(
        ({ field, shape }) => field.access === members[0]?.field.access && shape?.traits.isStandardLayout !== false,
      ),
  };
  return { ...traits, keepsTail: keepsTail(record, traits, abi) };
}

function keepsTail(record: RecordType, traits: Omit<ClassTraits, "keepsTail">, abi: Abi): Answer {
  if (abi.plainData === "c++03") return traits.isPod;
  if (!traits.isTrivial || !traits.isStandardLayout) return false;
  // `alignas`, unlike the attribute, makes clang lay a class out before it knows `= default` members to be trivial.
  return record.aligned && record.specialMembers ? "unsettled" : true;
}

function specialMembersKeepPod(record: RecordType, abi: Abi): Answer {
  if (record.specialMembers === undefined) return true;
  if (record.specialMembers === "provided" || abi.os === "macos") return false;
  // With an `= default` constructor, gcc says yes in C++17 and no in C++20.
  return record.hasConstructor && abi.os !== "device" ? "unsettled" : true;
}

function allOf(answers: readonly Answer[]): Answer {
  if (answers.includes(false)) return false;
  return answers.includes("unsettled") ? "unsettled" : true;
}
