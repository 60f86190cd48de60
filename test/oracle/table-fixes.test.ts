// Generated tables go through every order of their safe fixes, and through fix-all. PoCL says what each version holds.
import fc from "fast-check";
import { expect, test } from "vitest";
import { fixAll } from "../../server/src/engine/fix-all";
import { isLoud, isSafe } from "../../server/src/model/finding";
import { edited } from "../support/fixes";
import { runOnPocl } from "../support/pocl";
import { openWorkspace } from "../support/workspace";

interface Table {
  /** Declares `TABLE`, and `read_TABLE`, which copies its lanes to `out`. */
  readonly text: string;
  /** The lanes that its rows list, with zeros for rows that are left out. */
  readonly meant: readonly number[];
  /** Its length comes from a flat list, so no fix that regroups the list is safe. */
  readonly changesLength: boolean;
}

const slotsPerTable = 32;
const kernel = "\n__kernel void k(__global float *out) { read_TABLE(out, get_global_id(0)); }\n";
const styles = ["flat", "flat", "nested", "comma", "literal", "doubled", "mixed"] as const;

function generateTable(choices: number[]): Table {
  const below = (limit: number) => choices.pop()! % limit;
  const pick = <Item>(items: readonly Item[]) => items[below(items.length)];
  const [element, lanes, style] = [pick(["float", "int"]), pick([3, 3, 3, 2, 4]), pick(styles)];
  const vector = `${element}${lanes}`;
  const shape = pick(["array", "array", "grid", "struct"]);
  const rows = shape === "grid" ? 4 : 2 + below(3);
  const sizing = shape === "grid" ? "exact" : pick(["exact", "exact", "partial", "unsized"]);
  const length = sizing === "partial" ? rows + 1 : rows;
  const width = lanes + Number(shape === "struct");
  const values = Array.from({ length: rows }, (_, row) =>
    Array.from({ length: width }, (_, lane) => 10 * row + lane + 1),
  );

  const written = values.map((row) => {
    const list = row.slice(0, lanes).join(", ");
    const forms = {
      flat: list,
      nested: `{${list}}`,
      comma: `(${list})`,
      literal: `(${vector})(${list})`,
      doubled: `(${vector})((${list}))`,
    };
    const value = forms[style === "mixed" ? pick(["nested", "comma", "literal", "doubled"] as const) : style];
    return shape === "struct" ? `{${value}, ${row[lanes]}}` : value;
  });
  const items =
    shape === "grid" ? [written.slice(0, 2), written.slice(2)].map((pair) => `{${pair.join(", ")}}`) : written;
  const dimensions = shape === "grid" ? "[2][2]" : `[${sizing === "unsized" ? "" : length}]`;
  const list = `{${items.join(pick([", ", ",\n  ", " /* row */, "]))}${pick(["", ","])}}`;
  const declaration = `${shape === "struct" ? "Row_TABLE" : vector} TABLE${dimensions} = ${list};`;

  const row = shape === "grid" ? "TABLE[at / 2][at % 2]" : "TABLE[at]";
  const store = `vstore${lanes}(convert_float${lanes}(${row}${shape === "struct" ? ".v" : ""}), 0, out + ${width} * at);`;
  const weight = shape === "struct" ? `out[${width} * at + ${lanes}] = ${row}.weight;` : "";
  const isLocal = below(3) === 0;
  const text = [
    shape === "struct" ? `typedef struct { ${vector} v; ${element} weight; } Row_TABLE;` : "",
    isLocal ? "" : `__constant ${declaration}`,
    "void read_TABLE(__global float *out, int at) {",
    isLocal ? `const ${declaration}` : "",
    `if (at < ${length}) { ${store} ${weight} }\n}`,
  ].join("\n");
  const meant = [...values.flat(), ...Array(slotsPerTable).fill(0)].slice(0, slotsPerTable);
  return { text, meant, changesLength: style === "flat" && shape === "array" && sizing === "unsized" };
}

/** What each version leaves in its own stretch of one buffer. */
function valuesOf(versions: readonly string[]) {
  const calls = versions.map((_, n) => `read_t${n}(out + ${n * slotsPerTable}, get_global_id(0));`);
  const tables = versions.map((text, n) => text.replaceAll("TABLE", `t${n}`));
  const out = new Float32Array(versions.length * slotsPerTable);
  const source = `${tables.join("\n")}\n__kernel void k(__global float *out) { ${calls.join("\n")} }`;
  runOnPocl({ source, buffers: [out], workItems: 5 });
  return new Map(versions.map((text, n) => [text, [...out.subarray(n * slotsPerTable, (n + 1) * slotsPerTable)]]));
}

/** Every text that some order of safe fixes leads to. */
async function afterSafeFixes(text: string) {
  const reached = new Set([text]);
  for (const version of reached) {
    const files = { "k.cl": version + kernel };
    const { service } = await openWorkspace(files);
    const fixes = service
      .check()
      .findings.filter(isLoud)
      .flatMap((finding) => service.fixesFor(finding));
    for (const { edits } of fixes.filter(isSafe)) reached.add(edited(files, edits)["k.cl"].replace(kernel, ""));
  }
  return [...reached].slice(1);
}

async function afterFixAll(text: string, unsafe: boolean) {
  const { service } = await openWorkspace({ "k.cl": text + kernel });
  const { changes } = await fixAll(service, { unsafe, findings: () => service.check().findings });
  return { text: changes[0]?.after.replace(kernel, "") ?? text, left: service.check().findings.filter(isLoud) };
}

test.each([1, 2, 3])("the tables of seed %i keep their rows", async (seed) => {
  const tables = fc.noBias(fc.array(fc.nat(), { minLength: 20, maxLength: 20 })).map(generateTable);
  const trials = [];
  for (const table of fc.sample(tables, { seed, numRuns: 30 })) {
    const [steps, safely, fully] = [
      await afterSafeFixes(table.text),
      await afterFixAll(table.text, false),
      await afterFixAll(table.text, true),
    ];
    trials.push({ ...table, steps, safely, fully });
  }
  const values = valuesOf([
    ...new Set(trials.flatMap(({ text, steps, safely, fully }) => [text, ...steps, safely.text, fully.text])),
  ]);

  for (const { text, meant, changesLength, steps, safely, fully } of trials) {
    for (const step of steps) expect([values.get(text), meant], step).toContainEqual(values.get(step));
    expect(values.get(safely.text), safely.text).toEqual(changesLength ? values.get(text) : meant);
    expect(values.get(fully.text), fully.text).toEqual(meant);
    expect(
      fully.left.map(({ message }) => message),
      fully.text,
    ).toEqual([]);
  }
  const wereWrong = trials.filter(({ text, meant }) => values.get(text)?.join() !== meant.join());
  const werePromoted = trials.filter(({ text, safely }) => /3 /.test(text) && /(float|int)4 /.test(safely.text));
  expect(Math.min(wereWrong.length, werePromoted.length)).toBeGreaterThan(8);
});
