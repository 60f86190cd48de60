// How near two files lie, which settles many choices among files of one name.

/** How many leading folders two paths share. One file is nearer to itself than any other is. */
export function commonDepth(a: string, b: string): number {
  let depth = 0;
  let index = 0;
  for (; index < a.length && a[index] === b[index]; index++) if (a[index] === "/") depth++;
  return a === b ? depth + 1 : depth;
}
