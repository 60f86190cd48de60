// Reads the paths in git's index file, versions 2 to 4, as gitformat-index(5) describes it.

export interface GitIndex {
  /** Relative to the repository's top. A submodule is listed by its folder. */
  readonly paths: readonly string[];
  /** Of a split index: the name of the file, beside it, that holds the other paths. */
  readonly sharedIndex?: string;
}

const headerLength = 12;
/** An entry's times, device, inode, mode, owner and size. */
const statLength = 40;
const hasExtendedFlags = 0x4000;

/** Throws if the bytes are no index, or are cut short. */
export function parseGitIndex(bytes: Buffer, hashLength: number): GitIndex {
  if (bytes.length < headerLength) throw new Error("it is cut short");
  const version = bytes.toString("latin1", 0, 4) === "DIRC" ? bytes.readUInt32BE(4) : 0;
  if (version < 2 || version > 4) throw new Error("it is not an index of version 2, 3 or 4");
  let offset = headerLength;

  function readVarint(): number {
    let value = -1;
    let byte: number;
    do {
      byte = bytes[offset++] ?? 0;
      value = (value + 1) * 128 + (byte & 127);
    } while (byte > 127);
    return value;
  }

  const paths: string[] = [];
  let name: Buffer = Buffer.alloc(0);
  for (let left = bytes.readUInt32BE(8); left > 0; left--) {
    const start = offset;
    offset += statLength + hashLength;
    if (offset + 2 > bytes.length) throw new Error("it is cut short");
    offset += bytes.readUInt16BE(offset) & hasExtendedFlags ? 4 : 2;
    // Version 4 gives how much to drop from the previous name, then what to append.
    const prefix = version === 4 ? name.subarray(0, name.length - readVarint()) : undefined;
    const end = bytes.indexOf(0, offset);
    if (end < 0) throw new Error("it is cut short");
    name = prefix ? Buffer.concat([prefix, bytes.subarray(offset, end)]) : bytes.subarray(offset, end);
    paths.push(name.toString());
    // Earlier versions pad each entry with NULs to a multiple of 8 bytes.
    offset = prefix ? end + 1 : start + ((end - start + 8) & ~7);
  }

  for (; offset + 8 <= bytes.length - hashLength; offset += 8 + bytes.readUInt32BE(offset + 4)) {
    if (bytes.toString("latin1", offset, offset + 4) !== "link") continue;
    const hash = bytes.toString("hex", offset + 8, offset + 8 + hashLength);
    if (/[^0]/.test(hash)) return { paths, sharedIndex: `sharedindex.${hash}` };
  }
  return { paths };
}
