// Node's file errors, in the user's words.

/** "permission denied", from Node's "EACCES: permission denied, open '/a/b'". */
export function causeOf(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  return /^E[A-Z]+: ([^,]+)/.exec(message)?.[1] ?? message;
}

export function isAbsence(error: unknown): boolean {
  return error instanceof Error && "code" in error && /^(ENOENT|ENOTDIR|ENAMETOOLONG|ELOOP)$/.test(String(error.code));
}
