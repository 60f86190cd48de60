// A file's structs, each in the form in which a kernel gets it. The bindings pin what they are given. Only code that calls
// the marshaller itself sends the other form.
import type { SourceFile } from "../../../base/source";
import { unknown } from "../../../base/unknown";
import type { RecordType, Type } from "../../../model/types";
import type { SourceSearch } from "../../language";
import { lowerCSharp } from "../lowering/classes";
import { cacheOfOneQuestion, Names } from "../names";
import { Resolution } from "../resolution";
import { holdsReference, originOf } from "./records";

function cannotBePinned(type: Type): boolean {
  return (
    type === holdsReference || (type.kind === "record" && type.fields.some((field) => field.type === holdsReference))
  );
}

export function structsIn(source: SourceFile, search: SourceSearch): RecordType[] {
  if (!source.text.includes("struct")) return [];
  const withWord = (word: string): readonly SourceFile[] => search.sourcesWithIdentifier(word);
  const types = new Resolution(new Names(search, cacheOfOneQuestion));
  return [...lowerCSharp(source, search).classes.values()].flatMap((declared): RecordType[] => {
    const isStruct =
      declared.keyword === "struct" && declared.stored.length > 0 && declared.typeParameters.length === 0;
    const record = isStruct ? types.struct(declared, []) : undefined;
    const marshalled = originOf(record)?.marshalled;
    if (!record || !marshalled) return [];
    if (marshalled === record || record.fields.some(({ type }) => cannotBePinned(type))) return [marshalled];
    const marshallers = [...withWord("StructureToPtr"), ...withWord("PtrToStructure")];
    if (marshallers.some((file) => withWord(record.name).includes(file))) return [marshalled];
    const reason = "it is not known whether it is pinned or marshalled, which changes the size of `bool` and `char`";
    return [marshallers.length > 0 ? { ...record, problem: unknown(reason, record.place) } : record];
  });
}
