// The base classes of a class of the program, or of one of the OpenCL C++ libraries.
import { withoutAliases, type BareType, type LibraryType } from "../../model/types";

/** Each pattern gives the direct base of the classes that it matches. */
const libraryBases: readonly (readonly [RegExp, string])[] = [
  [/^cl::(?:Buffer|Image|Pipe)$/, "cl::Memory"],
  [/^cl::Buffer\w+$/, "cl::Buffer"],
  [/^cl::Image\w+$/, "cl::Image"],
  [/^cl::UserEvent$/, "cl::Event"],
  [/^boost::compute::(?:buffer|image_object|pipe)$/, "boost::compute::memory_object"],
  [/^boost::compute::(?:image\dd|opengl_texture|opengl_renderbuffer)$/, "boost::compute::image_object"],
  [/^boost::compute::opengl_buffer$/, "boost::compute::buffer"],
];

function directBasesOf(type: BareType): BareType[] {
  if (type.kind === "record") return type.bases.map((base) => withoutAliases(base.type));
  if (type.kind !== "library") return [];
  const name = libraryBases.find(([pattern]) => pattern.test(type.name))?.[1];
  return name === undefined ? [] : [{ kind: "library", name, args: [], role: "handle" } satisfies LibraryType];
}

/** Direct and indirect ones, nearest first. */
export function basesOf(type: BareType): BareType[] {
  const found = new Set(directBasesOf(type));
  for (const base of found) for (const further of directBasesOf(base)) found.add(further);
  return [...found];
}
