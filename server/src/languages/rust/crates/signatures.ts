// Crates are declared in Rust, as far as inference needs their types. `_` is a type that is not modelled, and a generic
// parameter has no bounds. What their functions do is in libraries/.

/** One signature for several functions. */
export function each(names: string, signature: string): string {
  return names.replace(/\S+/g, (name) => `fn ${name}${signature};`);
}

export function aliases(names: string, parameters: string, target: string): string {
  return names.replace(/\S+/g, (name) => `type ${name}${parameters} = ${target};`);
}
