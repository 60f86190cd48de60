// One spelling of a path, so that paths compare as strings: absolute, with `/`, and a lower-case drive letter.

const drive = /^\/?([a-z]):(?=[\\/]|$)/i;

export function isWindowsPath(path: string): boolean {
  return drive.test(path) || path.startsWith("\\\\");
}

/** Takes an absolute path in any platform's spelling. Outside Windows a backslash is part of a name. */
export function normalizePath(path: string): string {
  const slashed = isWindowsPath(path)
    ? path.replaceAll("\\", "/").replace(drive, (_, letter: string) => `${letter.toLowerCase()}:/`)
    : path;
  const root = /^(\/\/(?!\/)|[a-z]:\/|\/)/.exec(slashed)?.[0] ?? "";
  const names: string[] = [];
  for (const name of slashed.slice(root.length).split("/")) {
    if (name === "..") names.pop();
    else if (name !== "" && name !== ".") names.push(name);
  }
  return root + names.join("/");
}

/** Takes a path as a user wrote it, where a backslash separates folders on every platform. */
export function resolvePath(base: string, path: string): string {
  if (isWindowsPath(path) || path.startsWith("/")) return normalizePath(path);
  return normalizePath(childOf(base, path.replaceAll("\\", "/")));
}

export function childOf(folder: string, name: string): string {
  return folder.endsWith("/") ? folder + name : `${folder}/${name}`;
}

/** A root is its own folder. */
export function folderOf(path: string): string {
  const folder = path.slice(0, path.lastIndexOf("/"));
  return folder === "" || /^[a-z]:$/.test(folder) ? `${folder}/` : folder;
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** In lower case, without the dot. Empty if there is none. `main.cpp.OpenCL` is the `main.cpp` of that backend. */
export function extensionOf(path: string): string {
  const dot = path.lastIndexOf(".");
  const extension = dot > path.lastIndexOf("/") ? path.slice(dot + 1).toLowerCase() : "";
  const isVariant = extension === "opencl" && /\.c(?:c|pp)?\.opencl$|\.(?:c|cc|cpp|h|hpp)\.OpenCL$/.test(path);
  // A build fills in a few words of `blur.cl.in`, which is otherwise the kernel.
  const isKernelTemplate = extension === "in" && path.endsWith(".cl.in");
  return isVariant || isKernelTemplate ? extensionOf(path.slice(0, dot)) : extension;
}

/** A folder is within itself. */
export function isWithin(folder: string, path: string): boolean {
  return path === folder || path.startsWith(childOf(folder, ""));
}

/** A path on another drive stays absolute. */
export function relativePath(base: string, path: string): string {
  if (isWithin(base, path)) return path.slice(childOf(base, "").length) || ".";
  if (drive.exec(base)?.[1] !== drive.exec(path)?.[1]) return path;
  if (base === folderOf(base)) return path;
  return path === folderOf(base) ? ".." : `../${relativePath(folderOf(base), path)}`;
}

/** The file's name without its extension. */
export function stemOf(path: string): string {
  return nameOf(path).replace(/\.[^.]*$/, "");
}
