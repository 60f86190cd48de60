/** Each is well above real use. Past one, the unit is not checked and the limit is named. */
export const limits = {
  /** In bytes. */
  fileSize: 16 * 1024 * 1024,
} as const;
