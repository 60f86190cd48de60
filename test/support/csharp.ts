// C# structs from a seed, our layouts of them, and .NET's compiler and runtime.
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, realpathSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { structsIn } from "../../server/src/languages/csharp/structs";
import { originOf } from "../../server/src/languages/csharp/structs/records";
import { layoutOf } from "../../server/src/layout/measure";
import type { RecordType } from "../../server/src/model/types";
import { folderWith } from "./folder";

const primitives = "bool char sbyte byte short ushort int uint long ulong float double".split(" ");
const others =
  "nint Half Int32 System.Double Real Small Wide Vector2 Vector3 Vector4 Quaternion Matrix3x2 Matrix4x4 Complex";
const types = [...primitives, ...primitives, ...others.split(" "), "int*", "Pair<short>", "Pair<Vector3>"];

const choices = fc.record({
  form: fc.constantFrom("plain", "plain", "plain", "explicit", "record", "primary", "inline"),
  pack: fc.constantFrom(0, 0, 0, 1, 2, 4, 8, 16),
  size: fc.constantFrom(0, 0, 0, 0, 2, 13, 64),
  isUnicode: fc.boolean(),
  members: fc.array(fc.record({ type: fc.nat(999), form: fc.nat(9), offset: fc.nat(40) }), {
    minLength: 1,
    maxLength: 6,
  }),
});

const prelude = `#define FAST
using System;
using System.Numerics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Real = System.Single;
enum Small : byte { A } enum Wide : long { A }
struct Pair<T> where T : unmanaged { public byte Tag; public T Value; }
static class Counts { public const int Three = sizeof(int) - 1; }
`;

/** Each struct is `S` and its number, and `members` has the names of those that take room. */
export function generatedStructs(seed: number, count: number) {
  const nestable: string[] = [];
  const structs = fc
    .sample(choices, { seed, numRuns: count })
    .map(({ form, pack, size, isUnicode, members }, index) => {
      const name = `S${index}`;
      const typeOf = ({ type }) => (type % 5 === 0 && nestable.at(-1 - (type % 7))) || types[type % types.length];
      const safeTypeOf = (member) => typeOf(member).replace("*", "");
      const names = members.map((_, at) => `m${at}`);
      const parameters = members.map((member, at) => `${safeTypeOf(member)} m${at}`).join(", ");
      const declare = (member, at) => {
        const [type, primitive] = [typeOf(member), primitives[2 + (member.type % 10)]];
        const offset =
          form === "explicit" ? `[${member.form === 1 ? "field: " : ""}FieldOffset(${member.offset})] ` : "";
        if (member.form === 0) return `${offset}public fixed ${primitive} m${at}[Counts.Three];`;
        if (member.form === 1) return `${offset}public ${type} m${at} { get; set; } public int Size${at} => 1;`;
        if (member.form === 2) return `\n#if !FAST\nlong off${at};\n#else\n${offset}${type} m${at};\n#endif\n`;
        if (member.form === 3)
          return `[MarshalAs(UnmanagedType.${member.type % 2 ? "U1" : "Bool"})] ${offset}bool m${at};`;
        return `${offset}public ${type} m${at}; static ${type} shared${at};`;
      };
      const settings = [`LayoutKind.${form === "explicit" ? "Explicit" : "Sequential"}`, pack && `Pack = ${pack}`];
      const layout = `[StructLayout(${[...settings, size && `Size = ${size}`, isUnicode && "CharSet = CharSet.Unicode"].filter(Boolean).join(", ")})]`;
      const text =
        {
          record: `${layout} record struct ${name}(${parameters});`,
          primary: `struct ${name}(int unused, ${parameters}) { object[] All() => [${names.join(", ")}]; }`,
          inline: `[InlineArray(Counts.Three)] struct ${name} { ${primitives[2 + (members[0].type % 10)]} m0; }`,
        }[form] ?? `${layout} unsafe struct ${name} { ${members.map(declare).join(" ")} }`;
      if (index % 3 === 0) nestable.push(name);
      return { name, text, members: form === "inline" ? ["m0"] : names };
    });
  return { text: prelude + structs.map(({ text }) => text).join("\n"), structs };
}

/** For each struct: its size, its alignment, each member's offset, and the size that the marshaller gives. */
export function ourAnswers({ text, structs }: ReturnType<typeof generatedStructs>) {
  const source = { path: "/structs.cs", text };
  const search = {
    source: () => source,
    sourcesWithIdentifier: (name) => (text.includes(name) ? [source] : []),
    projectFilesOf: () => [],
  };
  const records = new Map(structsIn(source, search).map((record) => [record.name, record]));
  const laidOut = (record?: RecordType) => {
    const layout = layoutOf(record!, "linux-x64");
    if (layout.kind !== "known") throw new Error(`${record?.name}: ${layout.reason}`);
    return layout;
  };
  return structs.map(({ name, members }) => {
    const { size, align, members: placed } = laidOut(records.get(name));
    const offsets = members.map((member) => placed.find(({ field }) => field.name === member)?.offset);
    return [name, size, align, ...offsets, laidOut(originOf(records.get(name))?.marshalled).size].join(" ");
  });
}

const probe = `
struct Aligned<T> { public byte First; public T Value; }
static class Probe {
  static long OffsetOf(System.Reflection.FieldInfo field) {
    var method = new System.Reflection.Emit.DynamicMethod("", typeof(long), [], typeof(Probe).Module, true);
    var code = method.GetILGenerator();
    var local = code.DeclareLocal(field.DeclaringType);
    code.Emit(System.Reflection.Emit.OpCodes.Ldloca, local);
    code.Emit(System.Reflection.Emit.OpCodes.Ldflda, field);
    code.Emit(System.Reflection.Emit.OpCodes.Ldloca, local);
    code.Emit(System.Reflection.Emit.OpCodes.Sub);
    code.Emit(System.Reflection.Emit.OpCodes.Conv_I8);
    code.Emit(System.Reflection.Emit.OpCodes.Ret);
    return (long)method.Invoke(null, null);
  }
  public static void Show<T>(params string[] members) {
    var fields = typeof(T).GetFields((System.Reflection.BindingFlags)52);
    var offsets = Array.ConvertAll(members, name => OffsetOf(Array.Find(fields, f => f.Name == name || f.Name.StartsWith("<" + name + ">"))));
    var align = OffsetOf(typeof(Aligned<T>).GetField("Value"));
    Console.WriteLine($"{typeof(T).Name} {Unsafe.SizeOf<T>()} {align} {string.Join(" ", offsets)} {Marshal.SizeOf<T>()}");
  }
}`;

export function dotnetAnswers({ text, structs }: ReturnType<typeof generatedStructs>) {
  const calls = structs.map(({ name, members }) => `Probe.Show<${name}>("${members.join('", "')}");`);
  return runCSharp({ "structs.cs": text + probe, "main.cs": calls.join("\n") })
    .trim()
    .split("\n");
}

/** Compiles and runs a program with the SDK of `DOTNET`. The compiler is called itself, so that nothing is restored. */
export function runCSharp(files: Record<string, string>): string {
  const dotnet = process.env.DOTNET;
  if (!dotnet || !existsSync(dotnet))
    throw new Error("Set DOTNET to the `dotnet` program of an SDK, version 8 or later.");
  const newest = (path: string) =>
    join(dirname(realpathSync(dotnet)), path, readdirSync(join(dirname(realpathSync(dotnet)), path)).at(-1)!);
  const pack = newest("packs/Microsoft.NETCore.App.Ref");
  const [framework] = readdirSync(join(pack, "ref"));
  const references = readdirSync(join(pack, "ref", framework)).filter((name) => name.endsWith(".dll"));
  const cwd = folderWith(files);
  const runtimeOptions = {
    framework: { name: "Microsoft.NETCore.App", version: `${framework.slice("net".length)}.0` },
  };
  writeFileSync(join(cwd, "a.runtimeconfig.json"), JSON.stringify({ runtimeOptions }));
  const run = (args: string[]) => {
    try {
      return execFileSync(dotnet, args, {
        cwd,
        encoding: "utf8",
        stdio: "pipe",
        env: { ...process.env, DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: "1" },
      });
    } catch (error) {
      throw new Error(`${error.stdout}${error.stderr}`, { cause: error });
    }
  };
  const options = [
    "-nologo",
    "-unsafe",
    "-w:0",
    "-d:NET5_0_OR_GREATER",
    "-out:a.dll",
    ...references.map((name) => `-r:${join(pack, "ref", framework, name)}`),
  ];
  run([
    join(newest("sdk"), "Roslyn/bincore/csc.dll"),
    ...options,
    ...Object.keys(files).filter((name) => name.endsWith(".cs")),
  ]);
  return run(["a.dll"]);
}
