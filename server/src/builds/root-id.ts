// Names a device unit. An id is a string, so that it can key a cell and be saved, but only this module reads one.

export type RootId = string & { readonly brand: "RootId" };

export interface Root {
  readonly path: string;
  /** For a program that is written inside that file, its number there. */
  readonly program?: number;
  /** For a further reading, under switches that the default build does not set, its number. */
  readonly variant?: number;
}

export function rootId({ path, program, variant }: Root): RootId {
  const isPlain = program === undefined && variant === undefined;
  return (isPlain ? path : [path, program, variant].join("\0")) as RootId;
}

export function rootOf(id: RootId): Root {
  const [path = "", program, variant] = id.split("\0");
  return { path, program: program ? Number(program) : undefined, variant: variant ? Number(variant) : undefined };
}

export function pathOfRoot(id: RootId): string {
  return id.includes("\0") ? rootOf(id).path : id;
}
