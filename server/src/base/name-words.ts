// The words of a name that tell what it is, whichever side spells it.

const affixes: ReadonlySet<string> = new Set(
  "cl ocl opencl gpu cpu host device dev kernel t s c st struct type data packed".split(" "),
);
const wordsByName: Map<string, readonly string[]> = new Map();
const mostNamesKept = 50_000;

export function withoutArguments(name: string): string {
  return name.replace(/<.*/, "");
}

/** `Mesh` of `geometry::Mesh`. */
export function withoutScopes(path: string): string {
  return path.replace(/^.*::/, "");
}

export function wordsOf(name: string): string[] {
  return (withoutArguments(name).match(/[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*|\d+/g) ?? []).map((word) =>
    word.toLowerCase(),
  );
}

/** Without affixes, and without a library's short prefix such as `b3`. */
export function tellingWords(name: string): readonly string[] {
  const known = wordsByName.get(name);
  if (known) return known;
  if (wordsByName.size > mostNamesKept) wordsByName.clear();
  // A name may be a slice of a file's text, all of which it would keep alive.
  const copy = structuredClone(name);
  const words = wordsOf(copy.replace("OpenCL", "Cl"));
  const telling = words.filter((word, index) => !affixes.has(word) && !(index === 0 && word.length <= 2));
  wordsByName.set(copy, telling.length > 0 ? telling : words);
  return tellingWords(name);
}

/** Equal for `cl_Material`, `GPUMaterial`, `material_t` and `MaterialData`. */
export function nameStem(name: string): string {
  return tellingWords(name).join("");
}

/** Whether a macro, a member or a file is named after another GPU API, and so serves only that backend of a project. */
export function namesOtherApi(name: string): boolean {
  return /(?:^|_)(?:cuda|nvrtc|optix|hip|metal|vulkan|vk|glsl|sycl)(?:_|$)/i.test(name);
}
